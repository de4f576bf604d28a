// The form that starts a game: against whom, on which side, and with what clock.

/** @import { Connection } from "../connection.js" */
/** @import { Line, Menu, Scene } from "../types.js" */
import { capitalised, fill, html, write } from "../dom.js";
import { recall, remember } from "../memory.js";
import { reasonOf } from "../notices.js";
import { field, Segments, sideIcon } from "../parts/controls.js";

/** @type {[string, string][]} */
const OPPONENTS = [
  ["ai", "The AI"],
  ["friend", "A friend"],
  ["here", "Two here"],
  ["watch", "AI v AI"],
];
/** @type {[string, string][]} */
const SEATS = [
  ["human", "First"],
  ["random", "Random"],
  ["ai", "Second"],
];
/** @type {[string, string][]} */
const CLOCKS = [
  ["", "None"],
  ["1+0", "1+0"],
  ["3+2", "3+2"],
  ["10+5", "10+5"],
  ["other", "Other"],
];

export class NewGameForm {
  problem = html("p", { class: "problem", role: "alert" });
  #opponent = new Segments("Opponent", OPPONENTS, recall("opponent"));
  #seat = new Segments("You play", SEATS, recall("first"));
  #clock = new Segments("Clock: minutes + seconds a move", CLOCKS, recall("clock"));
  #minutes = html("input", { type: "number", value: 5, min: 0, step: "any", required: true });
  #increment = html("input", { type: "number", value: 3, min: 0, required: true });
  #name = html("input", { value: recall("name"), maxlength: 40, placeholder: "Host" });
  #start = html("button", { class: "button primary large" });
  #level;

  /**
   * @param {Connection} connection
   * @param {Menu} menu
   * @param {() => Line} line
   * @param {Node[]} head what stands above the form's own fields
   */
  constructor(connection, menu, line, ...head) {
    const levels = menu.levels.map(
      ({ name }) => /** @type {[string, string]} */ ([name, capitalised(name)]),
    );
    this.#level = new Segments("Level", levels, recall("level") ?? menu.default_level);
    const about = html("p", { class: "muted" });
    this.#level.element.append(about);
    const name = field("Your name", this.#name);
    const times = [field("Minutes", this.#minutes), field("Seconds a move", this.#increment)];
    const otherClock = html("fieldset", { class: "options" }, ...times);
    const choices = [this.#opponent, this.#level, this.#seat, this.#clock].map((it) => it.element);
    const foot = [otherClock, name, this.problem, this.#start];
    this.element = html("form", { class: "stack" }, ...head, ...choices, ...foot);

    const update = () => {
      const opponent = this.#opponent.value;
      this.#level.element.hidden = !["ai", "watch"].includes(opponent);
      this.#seat.element.hidden = !["ai", "friend"].includes(opponent);
      name.hidden = opponent !== "friend";
      otherClock.hidden = otherClock.disabled = this.#clock.value !== "other";
      write(about, menu.levels.find((it) => it.name === this.#level.value)?.description ?? "");
      write(this.#start, opponent === "friend" ? "Create the invitation" : "Start the game");
    };
    update();
    this.element.addEventListener("change", update);
    this.element.addEventListener("submit", (event) => {
      event.preventDefault();
      void this.#begin(connection, line());
    });
  }

  /** @param {Scene} scene */
  nameSides(scene) {
    for (const player of [0, 1]) {
      fill(this.#seat.labels[2 * player], sideIcon(scene, player), scene.sides[player]);
    }
  }

  /**
   * @param {Connection} connection
   * @param {Line} line
   */
  async #begin(connection, line) {
    const chosen = {
      opponent: this.#opponent.value,
      level: this.#level.value,
      first: this.#seat.value,
      name: this.#name.value,
      clock: this.#clock.value,
    };
    for (const [key, value] of Object.entries(chosen)) remember(key, value);
    const other = [this.#minutes.value, this.#increment.value];
    const [minutes, increment] = chosen.clock === "other" ? other : chosen.clock.split("+");
    const clock = minutes ? { seconds: Math.round(+minutes * 60), increment: +increment } : null;
    this.#start.disabled = true;
    try {
      location.assign(`/game/${await connection.tell("begin", { ...chosen, line, clock })}`);
    } catch (error) {
      write(this.problem, reasonOf(error));
      this.#start.disabled = false;
    }
  }
}
