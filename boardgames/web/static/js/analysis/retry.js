// Another try at a position where a mistake was made, with the values hidden.

/** @import { Step } from "../parts/variations.js" */
/** @import { Judgement, Scene } from "../types.js" */
/** @import { Study } from "./study.js" */
import { capitalised, fill, html } from "../dom.js";
import { button } from "../parts/controls.js";

export class Retry {
  element = html("div", { class: "prompt retry", "aria-live": "polite" });
  /** @type {{mistake: Step, tried?: Step, verdict?: Judgement, revealed?: boolean} | null} */
  #task = null;
  /** @type {unknown} */
  #shown = null;
  #study;
  #mistakes;

  /**
   * @param {Study} study
   * @param {() => Step[]} mistakes
   */
  constructor(study, mistakes) {
    this.#study = study;
    this.#mistakes = mistakes;
    study.on("go", () => {
      const place = this.#task?.mistake.parent;
      if (study.current === place && this.#task?.tried)
        this.#task = { mistake: this.#task.mistake };
      if (study.current !== place && study.current.parent !== place) this.#task = null;
    });
  }

  get active() {
    return this.#task !== null;
  }

  /** @returns {[move: string, kind: string][]} */
  get arrows() {
    const { played, best } = this.#task?.mistake.judgement ?? {};
    if (!played || !best || this.#study.current !== this.#task?.mistake.parent) return [];
    return [this.#task?.revealed ? [best.name, "hint"] : [played.name, "wrong"]];
  }

  /** @param {Step} mistake */
  begin(mistake, revealed = false) {
    this.#task = { mistake, revealed };
    return this.#study.go(mistake.parent ?? mistake);
  }

  /** @param {Step} tried the move that the user has just made */
  async judge(tried) {
    const mistake = this.#task?.mistake;
    if (!mistake || tried.parent !== mistake.parent) return;
    const task = (this.#task = { mistake, tried });
    const line = this.#study.lineTo(tried);
    const verdict = tried.judgement ?? (await this.#study.search("judge", { line }));
    if (this.#task === task) this.#task = { ...task, verdict };
    this.#study.tell("change");
  }

  /** @param {Scene} scene */
  show(scene) {
    if (this.#task === this.#shown) return;
    this.#shown = this.#task;
    const judgement = this.#task?.mistake.judgement;
    if (!this.#task || !judgement) return fill(this.element);
    const { mistake, tried, verdict, revealed } = this.#task;
    const solved = revealed || (verdict && !verdict.grade);
    let words = `${scene.sides[judgement.player]} played ${judgement.played.sentence}. Find a better move.`;
    if (revealed) words = `Better was ${judgement.best.sentence}.`;
    else if (tried) words = verdict ? verdictWords(verdict) : "Checking…";
    const mistakes = this.#mistakes();
    const next = mistakes[mistakes.indexOf(mistake) + 1];
    const primary = { class: "button primary" };
    fill(
      this.element,
      html("p", {}, words),
      verdict?.grade && button("Try again", () => this.begin(mistake), primary),
      !solved && button("Show the answer", () => this.begin(mistake, true)),
      solved && next && button("Next mistake", () => this.begin(next), primary),
      button("Done", () => {
        this.#task = null;
        this.#study.tell("change");
      }),
    );
  }
}

/** @param {Judgement} verdict */
function verdictWords({ grade, played, exact }) {
  const opening = grade ? capitalised(grade) : "Good move";
  return `${opening}${exact ? "" : ", by estimate"}: ${played.sentence}.`;
}
