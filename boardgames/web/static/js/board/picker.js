// Narrowing the legal moves down to one, square by square.

/** @import { Move } from "../types.js" */

export class Picker {
  /** @type {string[]} */
  picked = [];

  /**
   * @param {Move[]} moves
   * @param {boolean} gravity
   */
  constructor(moves, gravity) {
    this.moves = moves;
    this.gravity = gravity;
  }

  /** The moves that begin with the picked squares. */
  get open() {
    return this.moves.filter(({ path }) => this.picked.every((it, at) => path[at] === it));
  }

  /** Where a move goes on from here. */
  get squares() {
    return [...new Set(this.open.flatMap(({ path }) => path[this.picked.length] ?? []))];
  }

  /** The moves that no further square tells apart. At first, those without any square. */
  get choices() {
    return this.open.filter(({ path }) => path.length === this.picked.length);
  }

  /**
   * The one of `squares` that pointing here means.
   * @param {string | null} square
   */
  aim(square) {
    const squares = this.squares;
    if (square === null || squares.includes(square)) return square;
    const column = (/** @type {string} */ it) => it.split(",")[1];
    return (this.gravity && squares.find((it) => column(it) === column(square))) || null;
  }

  /**
   * Gives the move, if this square completes one.
   * @param {string | null} square
   * @returns {Move | undefined}
   */
  pick(square) {
    const aimed = this.aim(square);
    if (aimed !== null) {
      this.picked.push(aimed);
      return this.open.length === 1 ? this.choices[0] : undefined;
    }
    if (!this.picked.length) return undefined;
    const ending = this.endingAt(square);
    if (ending) return ending;
    const [first] = this.picked.splice(0);
    return square === first ? undefined : this.pick(square);
  }

  /**
   * The move that is meant by skipping to its last square.
   * @param {string | null} square
   */
  endingAt(square) {
    const ending = this.open.filter(
      ({ path }) => path.length > this.picked.length && path.at(-1) === square,
    );
    return this.picked.length && ending.length === 1 ? ending[0] : undefined;
  }
}
