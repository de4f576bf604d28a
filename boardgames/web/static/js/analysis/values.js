// The list of every move with its value.

/** @import { Scene, Value } from "../types.js" */
/** @import { Finding } from "./engine.js" */
import { tone } from "../board/notes.js";
import { fill, html, refill, write } from "../dom.js";
import { button } from "../parts/controls.js";

export class ValueList {
  #state = html("p", { class: "muted" });
  #rows = html("div", { class: "values", role: "group", "aria-label": "Value of each move" });
  /** @type {Map<string, HTMLElement>} Kept, so that a click survives an update. */
  #byMove = new Map();
  #events;

  /**
   * @param {object} events
   * @param {(move: string) => unknown} events.play
   * @param {(move: string | null) => void} events.point
   * @param {() => void} events.toggle
   * @param {() => void} events.renew
   */
  constructor(events) {
    this.#events = events;
    this.switch = html("input", { type: "checkbox", role: "switch", checked: true });
    this.switch.addEventListener("change", events.toggle);
    this.renew = button("Search on", events.renew, { class: "button small" });
    const label = html("label", { class: "switch" }, this.switch, "Values");
    const head = html("div", { class: "engine" }, label, this.#state, this.renew);
    this.element = html("div", { class: "tab-body" }, head, this.#rows);
  }

  /**
   * @param {Scene} scene
   * @param {Finding} finding
   * @param {string} [excuse] why no search runs
   */
  show(scene, finding, excuse) {
    const values = finding.appraisal?.moves ?? [];
    write(this.#state, scene.end ? "" : (excuse ?? progress(scene, finding)));
    this.#state.classList.toggle("working", !scene.end && !excuse && !finding.done);
    this.renew.hidden = !finding.done || !!finding.appraisal?.exact;
    this.#byMove = new Map(values.map((it) => [it.name, this.#row(it)]));
    const rows = [...this.#byMove.values()];
    const same = rows.every((row, at) => this.#rows.children[at] === row);
    if (!same || rows.length !== this.#rows.children.length) refill(this.#rows, ...rows);
  }

  /** @param {Value} value */
  #row(value) {
    const { name, words, line = [] } = value;
    const row = this.#byMove.get(name) ?? this.#newRow(name);
    const basis = value.exact || value.certain ? "" : ", estimated";
    row.setAttribute("aria-label", `${name}: ${words}${basis}`);
    const [, pill, sequel] = row.children;
    pill.className = `pill ${tone(value)}`;
    write(pill, words);
    write(sequel, line.slice(1).join(" "));
    row.classList.toggle("top", !!value.top);
    return row;
  }

  /** @param {string} name */
  #newRow(name) {
    const { play, point } = this.#events;
    const row = button([], () => play(name), { class: "value", "data-key": name });
    fill(row, html("b", {}, name), " ", html("span"), html("span", { class: "muted" }));
    row.addEventListener("pointerenter", () => point(name));
    row.addEventListener("pointerleave", () => point(null));
    return row;
  }
}

/**
 * @param {Scene} scene
 * @param {Finding} finding
 */
function progress(scene, { appraisal, problem }) {
  if (problem) return problem;
  if (!appraisal) return "Starting; the first time compiles";
  const whose = `For ${scene.sides[Math.max(scene.player ?? 0, 0)]}`;
  if (appraisal.exact) return `${whose} · exact`;
  const guesses = appraisal.moves.filter((it) => !it.certain && !it.exact);
  const proven = appraisal.moves.length - guesses.length;
  const depth = guesses.length ? Math.min(...guesses.map((it) => it.depth)) : 0;
  const notes = [
    proven > 0 && `${proven} of ${scene.moves.length} proven`,
    guesses.length > 0 && (depth ? `estimates at depth ${depth}` : "estimates"),
  ];
  return [whose, ...notes].filter(Boolean).join(" · ");
}
