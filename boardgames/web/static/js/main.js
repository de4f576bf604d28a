// Connects, and opens the page that the address names.

import { openAnalysis } from "./analysis/page.js";
import { Connection } from "./connection.js";
import { byId, capitalised, fill, html } from "./dom.js";
import { openHome } from "./home/page.js";
import { ownSecret, recall, remember } from "./memory.js";
import { report, toast } from "./notices.js";
import { themeButton } from "./parts/theme.js";
import { openGame } from "./play/page.js";

const page = byId("page");
const game = /^\/game\/(\w+)$/.exec(location.pathname)?.[1] ?? "";
const token = new URLSearchParams(location.search).get("token") ?? recall("token") ?? "";
const connection = new Connection({ token, game, secret: ownSecret() });
let opened = false;

byId("top").append(themeButton());

connection.on.welcome = ({ host }) => {
  byId("offline").hidden = true;
  if (opened) return;
  opened = true;
  if (host) {
    // Out of the address bar, from which it might be copied to a friend.
    remember("token", token);
    const path = location.pathname === "/" ? "/home" : location.pathname;
    history.replaceState(history.state, "", path + location.hash);
    byId("places").hidden = false;
    byId("places").querySelector(`[href="${path}"]`)?.setAttribute("aria-current", "page");
  }
  if (game) openGame(page, connection, game, host);
  else if (location.pathname === "/analysis") openAnalysis(page, connection).catch(report);
  else openHome(page, connection).catch(report);
};
connection.on.offline = () => (byId("offline").hidden = false);
connection.on.note = ({ text }) => toast(text);
connection.on.refused = ({ text }) => {
  byId("offline").hidden = true;
  page.className = "";
  const heading = html("h1", {}, "This page cannot be shown");
  const reason = html("p", {}, `${capitalised(text)}.`);
  fill(page, html("section", { class: "card refusal", role: "alert" }, heading, reason));
};
