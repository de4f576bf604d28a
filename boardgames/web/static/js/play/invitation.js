// The links that the host hands out, and the form with which a guest sits down.

/** @import { Connection } from "../connection.js" */
/** @import { Room } from "../types.js" */
import { html, write } from "../dom.js";
import { recall, remember } from "../memory.js";
import { report } from "../notices.js";
import { button, field } from "../parts/controls.js";
import { Copyable } from "../parts/copying.js";

export class Invitation {
  #invite = new Copyable("Invitation");
  #watch = new Copyable("Link for watchers");
  #summary = html("summary");
  #origins = html("select");
  #origin = field("This machine's address", this.#origins);
  #local = html(
    "p",
    { class: "warning" },
    "These links work only on this machine. For a friend on another, start the server again with ",
    html("code", {}, "--host 0.0.0.0"),
    ", then copy the new link here. This game is kept.",
  );
  #about = html("p", { class: "muted" }, "The first to join gets the seat; later comers watch.");
  /** @type {Room | null} */
  #room = null;
  #game;

  /**
   * @param {Connection} connection
   * @param {string} game
   */
  constructor(connection, game) {
    this.#game = game;
    this.afresh = button("Free the seat and invite again", () => connection.tell("invite"));
    const links = [this.#invite.element, this.#about, this.#watch.element];
    const body = html("div", { class: "stack" }, this.#local, this.#origin, ...links, this.afresh);
    this.element = html("details", { class: "invitation", hidden: true }, this.#summary, body);
    this.#origins.addEventListener("change", () => this.#showLinks());
  }

  /** @param {Room} room */
  show(room) {
    const vacant = room.vacancy !== null;
    if (!this.#room || vacant !== (this.#room.vacancy !== null)) this.element.open = vacant;
    this.#room = room;
    this.element.hidden = !room.links;
    if (!room.links) return;
    const { origins } = room.links;
    const watching = room.watchers ? ` · ${room.watchers} watching` : "";
    write(this.#summary, (vacant ? "Invite a friend" : "Links") + watching);
    const local = /^(localhost|127\.[\d.]+|\[::1\])$/.test(location.hostname);
    const choices = local && origins.length ? origins : [location.origin];
    if (String(choices) !== String([...this.#origins.options].map((it) => it.value))) {
      this.#origins.replaceChildren(...choices.map((it) => html("option", {}, it)));
    }
    this.#origin.hidden = choices.length < 2;
    this.#local.hidden = origins.length > 0;
    this.#invite.element.hidden = this.#about.hidden = !vacant;
    this.afresh.hidden = vacant;
    this.#showLinks();
  }

  #showLinks() {
    const start = `${this.#origins.value}/game/${this.#game}?token=`;
    this.#invite.show(start + this.#room?.links?.invite);
    this.#watch.show(start + this.#room?.links?.watch);
  }
}

/** @param {Connection} connection */
export function joinForm(connection) {
  const name = html("input", { value: recall("name"), maxlength: 40, placeholder: "Guest" });
  const join = html("button", { class: "button primary" }, "Join the game");
  const form = html("form", { class: "stack join", hidden: true }, field("Your name", name), join);
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    remember("name", name.value);
    connection.ask("join", { name: name.value }).catch(report);
  });
  return form;
}
