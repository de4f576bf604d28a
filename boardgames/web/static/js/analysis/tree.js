// The tree that a search visits, a level to a row. Choosing a node opens its children.

/** @import { Tree, TreeNode } from "../types.js" */
/** @import { Study } from "./study.js" */
import { thumbnail } from "../board/canvas.js";
import { fill, html, refill, write } from "../dom.js";
import { reasonOf, report } from "../notices.js";
import { button, dialog, field, Segments } from "../parts/controls.js";

/** @type {[string, string][]} */
const ALGORITHMS = [
  ["alphabeta", "Alpha-beta"],
  ["minimax", "Minimax"],
  ["iterative", "Iterative"],
];

export class TreeExplorer {
  #algorithm = new Segments("Algorithm", ALGORITHMS, undefined);
  #depth = html("input", { type: "number", min: 1, max: 30, value: 3 });
  #state = html("p", { class: "muted", role: "status" });
  #levels = html("div", { class: "levels" });
  #picture = html("div", { class: "thumb" });
  #legend = html("ul", { class: "legend muted" });
  /** @type {TreeNode[]} From the root to the chosen node. */
  #trail = [];
  #study;
  #flipped;

  /**
   * @param {Study} study
   * @param {boolean} flipped
   */
  constructor(study, flipped) {
    this.#study = study;
    this.#flipped = flipped;
    const depth = field("Depth", this.#depth);
    const controls = html("div", { class: "tree-controls" }, this.#algorithm.element, depth);
    controls.addEventListener("change", () => this.#search());
    const play = button("Put it on the board", async () => {
      window.close();
      for (const { move } of this.#trail.slice(1)) await study.play(move);
    });
    const aside = html("aside", { class: "stack" }, this.#picture, play, this.#legend);
    const main = html("div", { class: "stack" }, controls, this.#state, this.#levels);
    const window = dialog("Search tree", html("div", { class: "tree" }, main, aside), "wide");
    void this.#search();
  }

  async #search() {
    const study = this.#study;
    const settings = { algorithm: this.#algorithm.value, depth: this.#depth.valueAsNumber };
    write(this.#state, "Searching…");
    try {
      /** @type {Tree} */
      const tree = await study.search("tree", { line: study.lineTo(study.current), ...settings });
      write(this.#state, `${tree.title}. ${tree.summary}`);
      fill(this.#legend, ...tree.legend.map((it) => html("li", {}, it)));
      const trail = [tree.root];
      for (let next; (next = trail[trail.length - 1].children.find((it) => it.best));) {
        trail.push(next);
      }
      this.#choose(trail);
    } catch (error) {
      const reason = reasonOf(error);
      if (!reason) return;
      write(this.#state, reason);
      this.#choose([]);
    }
  }

  /** @param {TreeNode[]} trail */
  #choose(trail) {
    this.#trail = trail;
    const rows = trail.flatMap((node, at) =>
      node.children.length ? this.#level(node, trail.slice(0, at + 1)) : [],
    );
    const root = trail.length > 0 && html("div", { class: "level" }, this.#node(trail[0], [], 0));
    refill(this.#levels, root, ...rows);
    const line = this.#study.lineTo(this.#study.current);
    line.moves.push(...trail.slice(1).map((it) => it.move));
    this.#study.connection
      .ask("position", { line })
      .then((scene) => fill(this.#picture, thumbnail(scene, this.#flipped)), report);
  }

  /**
   * @param {TreeNode} parent
   * @param {TreeNode[]} trail which ends in the parent
   */
  #level(parent, trail) {
    const after = trail.slice(1).map((it) => it.move);
    const where = after.length ? `After ${after.join(" ")}` : "From here";
    const cut = parent.cutoff && html("b", {}, ` Cutoff: ${parent.cutoff}.`);
    const pruned = parent.pruned.map((move) =>
      html("span", { class: "node pruned" }, html("b", {}, move), html("small", {}, "pruned")),
    );
    const children = parent.children.map((it, at) => this.#node(it, trail, at));
    return [
      html("p", { class: "level-name" }, `${where}, ${parent.role} moves.`, cut),
      html("div", { class: "level", role: "group", "aria-label": where }, ...children, ...pruned),
    ];
  }

  /**
   * @param {TreeNode} node
   * @param {TreeNode[]} above
   * @param {number} index
   */
  #node(node, above, index) {
    const cuts = node.pruned.length;
    const content = [
      html("b", {}, (node.label || "Root") + (node.best && above.length ? " ★" : "")),
      html("span", {}, node.heading),
      ...node.window.split("  ").map((it) => it && html("small", {}, it)),
      cuts > 0 && html("small", { class: "cuts" }, `${cuts} pruned`),
    ];
    return button(content, () => this.#choose([...above, node]), {
      class: `node ${node.role.toLowerCase()}`,
      "aria-pressed": String(this.#trail.includes(node)),
      "data-key": `${above.length} ${index}`,
    });
  }
}
