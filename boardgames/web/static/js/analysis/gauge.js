// The bar that shows who is ahead.

/** @import { Scene, Value } from "../types.js" */
import { html } from "../dom.js";

export class Gauge {
  #share = html("div");
  element = html("div", { class: "gauge", role: "img" }, this.#share);

  /**
   * @param {Scene} scene
   * @param {Value | undefined} best the mover's
   * @param {number} near the player at the bottom
   * @param {boolean} awaited whether a value is about to come, until which the bar stays
   */
  show(scene, best, near, awaited) {
    const { end, player, sides, colours } = scene;
    const mover = Math.max(player ?? 0, 0);
    const lead = best && player !== -1 ? best.advantage * (mover === near ? 1 : -1) : null;
    const final = end && (end.winner === null ? 0 : end.winner === near ? 1 : -1);
    const shown = final ?? lead;
    const words = end?.result ?? (lead === null ? "No value" : `${sides[mover]}: ${best?.words}`);
    const { style, classList } = this.element;
    style.setProperty("--near", colours[near]);
    style.setProperty("--far", colours[1 - near]);
    if (shown !== null || !awaited) style.setProperty("--share", `${50 + 50 * (shown ?? 0)}%`);
    classList.toggle("stale", shown === null);
    this.element.setAttribute("aria-label", words);
    this.element.title = words;
  }
}
