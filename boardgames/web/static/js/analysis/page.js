// The analysis board.

/** @import { Connection } from "../connection.js" */
/** @import { Menu, Scene } from "../types.js" */
import { Board } from "../board/board.js";
import { fill, html, write } from "../dom.js";
import { NewGameForm } from "../home/new_game.js";
import { recall } from "../memory.js";
import { report } from "../notices.js";
import { dialog, iconButton, sideIcon, tool } from "../parts/controls.js";
import { MoveList } from "../parts/move_list.js";
import { Tabs } from "../parts/tabs.js";
import { Typist } from "../parts/typist.js";
import { analysisAddress, readAddress } from "./address.js";
import { Engine } from "./engine.js";
import { Gauge } from "./gauge.js";
import { PositionTab } from "./position.js";
import { Review } from "./review.js";
import { Study } from "./study.js";
import { TreeExplorer } from "./tree.js";
import { ValueList } from "./values.js";

/** Browsers refuse to change the address very often. */
const ADDRESS_MS = 300;

/**
 * @param {HTMLElement} page
 * @param {Connection} connection
 */
export async function openAnalysis(page, connection) {
  /** @type {Menu} */
  const menu = await connection.ask("menu");
  const study = new Study(connection);
  const { line, at, tab, side } = readAddress();
  const view = new AnalysisPage(page, study, menu, side);
  addEventListener("hashchange", () => location.reload());
  if (line) await study.load(line, at).catch(report);
  if (!study.line.game) {
    const { name } = menu.games.find((it) => it.name === recall("game")) ?? menu.games[0];
    await study.load({ game: name, options: {}, start: null, moves: [] });
  }
  view.openTab(tab);
}

class AnalysisPage {
  #board = new Board((move) => this.#play(move));
  #typist = new Typist((move) => void this.#board.play(move));
  #gauge = new Gauge();
  #turn = html("h2");
  #detail = html("p", { class: "muted" });
  #flip = iconButton("flip", "Flip the board", () => {
    this.#turned = !this.#turned;
    this.#show();
  });
  #list = new MoveList((step) => this.#study.go(step).catch(report), this.#flip);
  #values = new ValueList({
    play: (move) => this.#board.play(move),
    point: (move) => {
      this.#pointed = move;
      this.#show();
    },
    toggle: () => this.#show(),
    renew: () => this.#engine.renew(),
  });
  /** @type {string | null} */
  #pointed = null;
  #turned = false;
  #addressTimer = 0;
  #listed = "";
  #side;
  #study;
  #engine;
  #review;
  #position;
  #tabs;
  #tools;

  /**
   * @param {HTMLElement} page
   * @param {Study} study
   * @param {Menu} menu
   * @param {number | undefined} side
   */
  constructor(page, study, menu, side) {
    this.#study = study;
    this.#side = side;
    this.#engine = new Engine(study);
    this.#review = new Review(study);
    this.#position = new PositionTab(study, menu);
    this.#tabs = new Tabs(
      {
        values: ["Moves", this.#values.element],
        review: ["Review", this.#review.element],
        position: ["Set up", this.#position.element],
      },
      () => this.openTab(this.#tabs.chosen),
    );
    this.#tools = [
      tool("tree", "Search tree", () => new TreeExplorer(study, this.#flipped)),
      tool("play", "Play from here", () => this.#playFromHere(menu)),
    ];
    const words = html("div", { role: "status" }, this.#turn, this.#detail);
    const panel = html(
      "section",
      { class: "card panel", "aria-label": "Analysis" },
      html("div", { class: "status" }, words, this.#board.tray),
      this.#tabs.bar,
      ...this.#tabs.tabs.map((it) => it.body),
      this.#list.element,
      this.#list.bar,
      html("div", { class: "toolbar actions" }, ...this.#tools),
      this.#typist.element,
    );
    page.className = "table analysing";
    const title = html("h1", { class: "unseen" }, "Analysis");
    const stage = html("div", { class: "stage" }, this.#gauge.element, this.#board.element);
    fill(page, title, stage, panel);
    study.on("go", () => {
      this.#pointed = null;
      this.#show();
    });
    study.on("load", () => (this.#listed = ""));
    study.on("change", () => this.#show());
    addEventListener("paste", (event) => this.#pasted(event));
  }

  /** @param {string | undefined} tab */
  openTab(tab) {
    this.#tabs.choose(tab);
    if (tab === "review") this.#review.open();
    this.#show();
  }

  get #flipped() {
    const usual = this.#side !== undefined && this.#study.current.scene?.flipped_for[this.#side];
    return !!usual !== this.#turned;
  }

  #show() {
    const study = this.#study;
    const { scene } = study.current;
    const { retry } = this.#review;
    const wanted = this.#values.switch.checked && !retry.active;
    this.#engine.follow(wanted);
    this.#showList();
    if (!scene) return;
    const finding = wanted ? this.#engine.finding : {};
    const values = finding.appraisal?.moves;
    const travels = scene.moves.some((it) => it.name === values?.[0]?.name && it.path.length > 1);
    const arrow = this.#pointed ?? (travels && values?.[0].name);
    this.#board.show(scene, { playable: true, flipped: this.#flipped });
    this.#board.advise({ values, arrows: arrow ? [[arrow, "best"]] : retry.arrows });
    const near = this.#side ?? Number(scene.flipped_for[0]);
    this.#gauge.show(
      scene,
      values?.[0],
      this.#turned ? 1 - near : near,
      wanted && !values && !study.busy,
    );
    const waits = study.busy && !finding.done ? "Waiting for the review" : undefined;
    this.#values.show(scene, finding, wanted ? waits : "Hidden");
    this.#review.show(scene);
    this.#position.show(scene);
    this.#typist.offer(scene.moves);
    this.#flip.hidden = !scene.board?.flippable;
    for (const it of this.#tools) it.disabled = !!scene.end;
    this.#showStatus(scene);
    clearTimeout(this.#addressTimer);
    this.#addressTimer = setTimeout(() => this.#noteAddress(), ADDRESS_MS);
  }

  /** Only when it has changed, since drawing it anew would undo the user's scrolling. */
  #showList() {
    const { root, current } = this.#study;
    const grounds = JSON.stringify([current.moves, root.onward.map((it) => it.judgement?.sign)]);
    if (grounds !== this.#listed) this.#list.show(root, current);
    this.#listed = grounds;
  }

  /** @param {Scene} scene */
  #showStatus(scene) {
    const { end, player, sides, tally } = scene;
    const mover = player === -1 ? "Choose the roll" : `${sides[player ?? 0]} to move`;
    const words = end?.result ?? mover;
    const counts = tally?.map((count, it) => `${sides[it]} ${count}`).join(", ");
    const shown = end ? end.winner : player === -1 ? null : player;
    if (this.#turn.textContent !== words) {
      fill(this.#turn, shown !== null && sideIcon(scene, shown), words);
    }
    const facts = [scene.last?.words ?? scene.title, scene.roll, counts];
    write(this.#detail, facts.filter(Boolean).join(" · "));
    document.title = `Analysis · ${scene.game}`;
  }

  #noteAddress() {
    const { mainLine, current, root } = this.#study;
    const at = current === root.end ? undefined : current.moves;
    const view = { at, tab: this.#tabs.chosen, side: this.#side };
    history.replaceState(null, "", analysisAddress(mainLine, view));
  }

  /** @param {string} move */
  #play(move) {
    const judge = this.#review.retry.judge.bind(this.#review.retry);
    return this.#study.play(move).then(judge).catch(report);
  }

  /** @param {ClipboardEvent} event */
  async #pasted(event) {
    const text = event.clipboardData?.getData("text");
    const taken = event.target instanceof Element && event.target.closest("input,textarea,dialog");
    if (!text || (taken && taken !== this.#typist.element)) return;
    event.preventDefault();
    if (!(await this.#position.paste(text))) this.openTab("position");
  }

  /** @param {Menu} menu */
  #playFromHere(menu) {
    const { connection, current } = this.#study;
    const form = new NewGameForm(connection, menu, () => this.#study.lineTo(current));
    if (current.scene) form.nameSides(current.scene);
    dialog("Play from here", form.element);
  }
}
