// Keeps a search for the value of every move running on the position that is shown.

/** @import { Step } from "../parts/variations.js" */
/** @import { Appraisal } from "../types.js" */
/** @import { Study } from "./study.js" */
import { reasonOf, report } from "../notices.js";

/** So that stepping through a game does not start a search at every move. */
const SETTLE_MS = 100;

/** @typedef {{appraisal?: Appraisal, done?: boolean, problem?: string}} Finding */

export class Engine {
  /** @type {WeakMap<Step, Finding>} */
  #findings = new WeakMap();
  /** @type {{step: Step} | null} */
  #run = null;
  #timer = 0;
  #study;

  /** @param {Study} study */
  constructor(study) {
    this.#study = study;
  }

  /** @returns {Finding} */
  get finding() {
    return this.#findings.get(this.#study.current) ?? {};
  }

  /** @param {boolean} wanted */
  follow(wanted) {
    const study = this.#study;
    const { current } = study;
    const open = current.scene && !current.scene.end && !this.finding.done;
    const step = wanted && open && !study.busy ? current : null;
    if (step === (this.#run?.step ?? null)) return;
    clearTimeout(this.#timer);
    const run = (this.#run = step && { step });
    const stop = () => study.busy || study.connection.ask("stop").catch(report);
    this.#timer = setTimeout(() => (run ? this.#search(run) : stop()), SETTLE_MS);
  }

  /** Searches again a position whose search has ended. */
  renew() {
    this.#findings.set(this.#study.current, { appraisal: this.finding.appraisal });
    this.#study.tell("change");
  }

  /** @param {{step: Step}} run */
  async #search(run) {
    const { step } = run;
    const note = (/** @type {Finding} */ news) => {
      if (this.#run !== run) return;
      this.#findings.set(step, { ...this.#findings.get(step), ...news });
      this.#study.tell("change");
    };
    try {
      const line = this.#study.lineTo(step);
      await this.#study.connection.ask("appraise", { line }, (appraisal) => note({ appraisal }));
      note({ done: true });
    } catch (error) {
      const problem = reasonOf(error);
      if (problem) note({ done: true, problem });
    }
  }
}
