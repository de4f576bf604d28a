// Telling the user things in passing.

import { Abandoned, Refusal } from "./connection.js";
import { byId, capitalised, html } from "./dom.js";

const TOAST_MS = 6000;

/** @param {string} text */
export function toast(text) {
  const shelf = byId("toasts");
  const note = html("p", { class: "toast" }, capitalised(text));
  if ([...shelf.children].some((it) => it.textContent === note.textContent)) return;
  shelf.append(note);
  setTimeout(() => note.remove(), TOAST_MS);
}

/**
 * For screen readers alone.
 * @param {string} text
 */
export function say(text) {
  byId("speech").replaceChildren(html("p", {}, text));
}

/**
 * Why a request failed. Any other error is a fault of the page, and goes on.
 * @param {unknown} error
 */
export function reasonOf(error) {
  if (error instanceof Abandoned) return "";
  if (error instanceof Refusal) return capitalised(error.message);
  throw error;
}

/** @param {unknown} error */
export function report(error) {
  const reason = reasonOf(error);
  if (reason) toast(reason);
}
