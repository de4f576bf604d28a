// The analysis board's address holds its game, so that a reload or a bookmark brings it back.

/** @import { Line } from "../types.js" */

/**
 * @typedef {object} View
 * @property {string} [tab]
 * @property {number} [side] the player at the bottom
 * @property {string[]} [at] the moves to the position shown, unless that is the line's end
 */

/**
 * @param {Line} line
 * @param {View} [view]
 */
export function analysisAddress(line, view = {}) {
  return `/analysis#${encodeURIComponent(JSON.stringify({ line, ...view }))}`;
}

/** @returns {View & {line?: Line}} The server checks the line. */
export function readAddress() {
  try {
    const { line, tab, side, at } = JSON.parse(decodeURIComponent(location.hash.slice(1)));
    return { line, tab, side: side === 1 || side === 0 ? side : undefined, at };
  } catch {
    return {};
  }
}
