// A game's moves, and the lines that branch from them.

/** @import { Judgement, Ply, Scene } from "../types.js" */

/** The position after a move. Its first child is the main line. */
export class Step {
  /** @type {Step[]} */
  children = [];
  number = 0;
  /** @type {Scene | undefined} */
  scene;
  /** @type {Judgement | undefined} */
  judgement;

  /**
   * @param {Step | null} parent
   * @param {Ply} ply
   */
  constructor(parent = null, ply = { name: "", player: 0 }) {
    this.parent = parent;
    this.ply = ply;
    if (parent) this.number = parent.number + 1;
  }

  /** @param {Ply} ply */
  after(ply) {
    const known = this.children.find((it) => it.ply.name === ply.name);
    if (known) return known;
    const step = new Step(this, ply);
    this.children.push(step);
    return step;
  }

  /** @param {Ply[]} plies */
  afterAll(plies) {
    return plies.reduce((/** @type {Step} */ step, ply) => step.after(ply), this);
  }

  /** The steps that lead here, without the start. */
  get trail() {
    const steps = [];
    for (let step = /** @type {Step} */ (this); step.parent; step = step.parent) steps.push(step);
    return steps.reverse();
  }

  get moves() {
    return this.trail.map((it) => it.ply.name);
  }

  /** This step and the main line from it. */
  get onward() {
    const steps = [];
    for (let step = /** @type {Step} */ (this); step; step = step.children[0]) steps.push(step);
    return steps;
  }

  /** @returns {Step} */
  get end() {
    return this.onward.at(-1) ?? this;
  }

  /** The other moves in the position before, if this one is the main line there. */
  get rivals() {
    return this.parent?.children[0] === this ? this.parent.children.slice(1) : [];
  }
}
