// The first page: the games to choose from, and those to go back to.

/** @import { Connection } from "../connection.js" */
/** @import { GameEntry, Menu, Scene } from "../types.js" */
import { analysisAddress } from "../analysis/address.js";
import { thumbnail } from "../board/canvas.js";
import { fill, html, write } from "../dom.js";
import { recall, remember } from "../memory.js";
import { reasonOf } from "../notices.js";
import { NewGameForm } from "./new_game.js";
import { OptionFields } from "./options.js";
import { savedGames } from "./saved.js";

/**
 * @param {HTMLElement} page
 * @param {Connection} connection
 */
export async function openHome(page, connection) {
  /** @type {Menu} */
  const menu = await connection.ask("menu");
  const first = menu.games.find((it) => it.name === recall("game")) ?? menu.games[0];
  const cards = new Map(menu.games.map((game) => [game, card(game, game === first)]));
  const heading = html("h2");
  const slot = html("div");
  const analyse = html("a", { class: "button quiet" }, "Open the analysis board");
  let options = new OptionFields(first);
  const line = () => ({ game: options.game.name, options: options.values, start: null, moves: [] });
  const form = new NewGameForm(connection, menu, line, heading, slot);
  form.element.append(analyse);

  /** @param {GameEntry} game */
  function choose(game) {
    remember("game", game.name);
    options = new OptionFields(game);
    write(heading, game.name);
    fill(slot, options.element);
    slot.hidden = game.options.length === 0;
    return preview(game);
  }

  /** @param {GameEntry} game */
  async function preview(game) {
    const chosen = () => game === options.game;
    const asked = chosen() ? line() : { game: game.name, options: {}, start: null, moves: [] };
    if (chosen()) analyse.href = analysisAddress(asked);
    try {
      /** @type {Scene} */
      const scene = await connection.ask("position", { line: asked });
      cards.get(game)?.picture.replaceChildren(thumbnail(scene));
      if (chosen()) form.nameSides(scene);
      if (chosen()) write(form.problem, "");
    } catch (error) {
      if (chosen()) write(form.problem, reasonOf(error));
    }
  }

  for (const [game, { input }] of cards) input.addEventListener("change", () => choose(game));
  slot.addEventListener("input", () => preview(options.game));
  const shelf = html("div", { class: "shelf" }, ...[...cards.values()].map((it) => it.element));
  const games = html("fieldset", { class: "games" }, html("legend", {}, "Choose a game"), shelf);
  const setup = html("section", { class: "card setup", "aria-label": "New game" }, form.element);
  page.className = "home";
  fill(page, html("h1", { class: "unseen" }, "Play"), games, setup, savedGames(connection));
  await choose(first);
  for (const game of menu.games) if (game !== options.game) await preview(game);
}

/**
 * @param {GameEntry} game
 * @param {boolean} checked
 */
function card({ name, summary }, checked) {
  const input = html("input", { type: "radio", name: "game", value: name, checked });
  const picture = html("span", { class: "thumb" });
  const words = [html("b", {}, name), html("span", { class: "muted" }, summary)];
  return { input, picture, element: html("label", { class: "card" }, input, picture, ...words) };
}
