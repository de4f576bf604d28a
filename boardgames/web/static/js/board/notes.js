// What is drawn over a board for advice: the value of each move, and an arrow.

/** @import { Point, Value } from "../types.js" */
/** @import { Layout } from "./layout.js" */
/** @import { Picker } from "./picker.js" */
import { svg } from "../dom.js";
import { placed } from "./layout.js";

/** More boxes than this would hide the pieces, so estimates are then written on the board. */
const MOST_BOXES = 12;

/**
 * The class that colours a value. Only a certain result gets a colour.
 * @param {Value} value
 */
export function tone(value) {
  if (!value.certain) return value.exact ? "expected" : "estimate";
  return ["loss", "draw", "win"][Math.sign(value.value) + 1];
}

/**
 * On each square that can be picked, the value of the best move by way of it.
 * @param {Layout} layout
 * @param {Picker} picker
 * @param {Value[]} values the best first
 */
export function badges(layout, picker, values) {
  const next = new Map(picker.open.map(({ name, path }) => [name, path[picker.picked.length]]));
  /** @type {Map<string, Value>} */
  const best = new Map();
  for (const value of values) {
    const square = next.get(value.name);
    if (square && layout.has(square) && !best.has(square)) best.set(square, value);
  }
  const crowded = best.size > MOST_BOXES;
  return [...best].map(([square, value]) => {
    const { gravity } = layout.scene;
    const [x, y] = gravity ? layout.above(square) : layout.at(square);
    const onPiece = !gravity && square in layout.parts.pieces;
    const scale = (layout.unit / 100) * (gravity ? 1 : onPiece ? 0.62 : 0.82);
    const shift = onPiece ? layout.unit * 0.22 : 0;
    const face = svg("g", { transform: `scale(${scale})` }, ...badge(value));
    const bare = crowded && !value.certain && !onPiece && !gravity;
    const rank = value.top ? "top" : bare ? "bare" : "";
    return placed([x + shift, y - shift], face, `badge ${tone(value)} ${rank}`);
  });
}

/**
 * In a box 100 wide: the words small above their number.
 * @param {Value} value
 */
function badge({ words, top }) {
  const [, lead, number, more] = /^(\D*?) ?([-+]?\d\S*)( or more)?$/.exec(words) ?? ["", "", words];
  const large = more ? `${number}+` : number;
  const size = Math.min(lead ? 38 : 31, 128 / large.length);
  const leadSize = Math.min(20, 150 / Math.max(lead.length, 1));
  return [
    svg("rect", { x: -45, y: -38, width: 90, height: 76, rx: 14 }),
    lead && svg("text", { y: -13, "font-size": leadSize }, lead),
    svg("text", { y: lead ? 26 : size * 0.36, "font-size": size, class: "number" }, large),
    top && svg("path", { d: "M-11 42h22l-11 11z" }),
  ];
}

/**
 * An arrow along a move's squares, or a ring round its only one.
 * @param {Layout} layout
 * @param {string[]} path
 * @param {string} kind
 */
export function pointer(layout, path, kind) {
  const points = path.filter((it) => layout.has(it)).map((it) => layout.at(it));
  const { unit } = layout;
  const tip = points.pop();
  const tail = points.at(-1);
  if (!tip) return null;
  if (!tail) return placed(tip, svg("circle", { r: unit * 0.36 }), `pointer ring ${kind}`);
  const angle = Math.atan2(tip[1] - tail[1], tip[0] - tail[0]);
  /** @type {Point} */
  const neck = [tip[0] - Math.cos(angle) * unit * 0.36, tip[1] - Math.sin(angle) * unit * 0.36];
  const turn = `translate(${neck}) rotate(${(angle * 180) / Math.PI}) scale(${unit / 100})`;
  return svg(
    "g",
    { class: `pointer arrow ${kind}` },
    svg("polyline", { points: [...points, neck].join(" "), "stroke-width": unit * 0.15 }),
    svg("path", { d: "M-2-24L38 0L-2 24z", transform: turn }),
  );
}
