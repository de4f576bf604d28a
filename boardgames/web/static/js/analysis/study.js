// The model of the analysis page: a game, its variations, and the position that is shown.

/** @import { Connection } from "../connection.js" */
/** @import { Line, Scene } from "../types.js" */
import { Step } from "../widgets/move_tree.js";

export class Study extends EventTarget {
  /** @type {Line} The game as it was loaded. */
  line = { game: "", options: {}, start: null, moves: [] };
  root = new Step();
  current = this.root;
  #busy = 0;

  /** @param {Connection} connection */
  constructor(connection) {
    super();
    this.connection = connection;
  }

  /** Whether a review or a tree search is running. The server gives a page one search at a time. */
  get busy() {
    return this.#busy > 0;
  }

  /**
   * @param {"load" | "go" | "change"} event `change` is for anything but the position
   * @param {() => void} listener
   */
  on(event, listener) {
    this.addEventListener(event, listener);
  }

  /** @param {"load" | "go" | "change"} event */
  emit(event) {
    this.dispatchEvent(new Event(event));
  }

  /**
   * @param {Step} step
   * @returns {Line}
   */
  lineTo(step) {
    return { ...this.line, moves: step.moves, ending: null };
  }

  /** The main line, with how the game ended if it still ends there. */
  get mainLine() {
    const line = this.lineTo(this.root.end);
    const whole = line.moves.length === this.line.moves.length;
    return whole ? { ...line, ending: this.line.ending } : line;
  }

  /**
   * @param {Line} line
   * @param {string[]} [at] the moves to the position to show
   */
  async load(line, at) {
    const root = new Step();
    let current = root;
    for (const moves of at ? [line.moves, at] : [line.moves]) {
      const asked = { ...line, moves, ending: null };
      /** @type {Scene} */
      const scene = await this.connection.request("position", { line: asked });
      current = root.afterAll(scene.plies);
      current.scene = scene;
    }
    // From here on, the moves are those of the steps, which are in the present notation.
    this.line = { ...line };
    delete this.line.version;
    this.root = root;
    this.current = current;
    this.emit("load");
    this.emit("go");
  }

  /** @param {Step} step */
  async go(step) {
    this.current = step;
    if (!step.scene) this.emit("change");
    step.scene ??= await this.connection.request("position", { line: this.lineTo(step) });
    if (this.current === step) this.emit("go");
  }

  /** @param {string} move */
  async play(move) {
    const from = this.current;
    /** @type {Scene} */
    const scene = await this.connection.request("step", { line: this.lineTo(from), move });
    const step = from.afterAll(scene.plies.slice(-1));
    step.scene ??= scene;
    if (this.current === from) await this.go(step);
    return step;
  }

  /**
   * Runs a search on the server, and pauses the live analysis until it ends.
   * @param {string} type
   * @param {object} content
   * @param {(progress: any) => void} [onProgress]
   */
  async search(type, content, onProgress) {
    this.#busy += 1;
    this.emit("change");
    try {
      return await this.connection.request(type, content, onProgress);
    } finally {
      this.#busy -= 1;
      this.emit("change");
    }
  }
}
