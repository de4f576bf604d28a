// The analysis page keeps its game in the URL fragment, so that a reload or bookmark restores it.

/** @import { Line } from "../types.js" */

/** The version of saved games whose notation a link's moves are in. The first links had none. */
const VERSION = 3;
const FIRST_VERSION = 2;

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
export function analysisUrl(line, view = {}) {
  const link = { line: { ...line, version: VERSION }, ...view };
  return `/analysis#${encodeURIComponent(JSON.stringify(link))}`;
}

/** @returns {View & {line?: Line}} The line is not validated here; the server does that. */
export function parseAnalysisUrl() {
  try {
    const { line, tab, side, at } = JSON.parse(decodeURIComponent(location.hash.slice(1)));
    const versioned = line && { version: FIRST_VERSION, ...line };
    return { line: versioned, tab, side: side === 1 || side === 0 ? side : undefined, at };
  } catch {
    return {};
  }
}
