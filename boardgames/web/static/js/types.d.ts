// The types of the JSON that the server sends. A square is written "row,column".

export type Point = [x: number, y: number];

/** The SVG fragments of a board. `boardgames/render/svg/assembly.py` describes each key. */
export interface Parts {
  width: number;
  height: number;
  flippable: boolean;
  ground: string;
  cover: string;
  labels: [number, number, string][];
  flipped_labels: [number, number, string][];
  label_attributes: Record<string, string>;
  spots: Record<string, Point>;
  radius: number;
  pieces: Record<string, string>;
  men: string[];
  texts: Record<string, string>;
  hands: [number, number, string][];
  marks: Record<string, { markup: string; above: boolean }>;
  winning: string[];
}

export interface Move {
  name: string;
  /** The squares that a player picks to make the move, in order. */
  path: string[];
  /** The probability of the move, if it is a roll. */
  chance?: number;
}

export interface Ply {
  name: string;
  /** Who made the move: 0, 1, or -1 for chance. */
  player: number;
}

/** A position, with all that the page needs to show it and to move in it. */
export interface Scene {
  game: string;
  title: string;
  sides: string[];
  icons: string[];
  colours: string[];
  owners: Record<string, number | null>;
  board: Parts | null;
  gravity: boolean;
  caption: string;
  /** Whether the board is turned round to put each player at the bottom. */
  flipped_for: boolean[];
  spoken: Record<string, string>;
  position: string;
  /** The player to move: 0, 1, -1 for chance, or null once the game is over. */
  player: number | null;
  moves: Move[];
  plies: Ply[];
  /** The last move that a player made. */
  last: { path: string[]; words: string } | null;
  roll: string | null;
  tally: number[] | null;
  may_undo: boolean;
  end: { winner: number | null; headline: string; result: string; score: string | null } | null;
}

export type Options = Record<string, string | number | boolean>;

/** A game as its start position and its moves. A null `start` is the usual one. */
export interface Line {
  game: string;
  options: Options;
  start: string | null;
  moves: string[];
  ending?: object | null;
  version?: number;
}

/** A game in progress, as this page may see it. */
export interface Room {
  /** Identifies the position. A move carries it, so that a late or repeated move is ignored. */
  stamp: string;
  scene: Scene;
  players: { name: string; ai: boolean; present: boolean }[];
  /** The players for whom this page moves. */
  seats: number[];
  friendly: boolean;
  vacancy: number | null;
  may_join: boolean;
  watchers: number;
  /** `origins` is empty if no other machine can reach the server. */
  links: { invite: string; watch: string; origins: string[] } | null;
  offer: { kind: "draw" | "takeback" | "rematch"; seat: number } | null;
  rematch: string | null;
  ai: { doing: "preparing" | "thinking" | null; problem: string | null };
  left_ms: number[] | null;
  running: number | null;
}

export interface GameEntry {
  name: string;
  summary: string;
  options: { name: string; kind: string; default: string | number | boolean; help: string }[];
}

export interface Menu {
  games: GameEntry[];
  levels: { name: string; description: string }[];
  default_level: string;
}

export interface Glance {
  line: Line;
  names: string[];
  people: number[];
  scene: Scene;
}

/** The value of a move, for the player who makes it. */
export interface Value {
  name: string;
  words: string;
  advantage: number;
  value: number;
  exact: boolean;
  certain: boolean;
  depth: number;
  /** No move is known to be better. */
  top?: boolean;
  line?: string[];
  sentence?: string;
}

export interface Appraisal {
  /** Sorted with the best move first. */
  moves: Value[];
  exact: boolean;
}

export interface Judgement {
  number: number;
  player: number;
  played: Value;
  best: Value;
  grade: "blunder" | "mistake" | "inaccuracy" | null;
  sign: string;
  exact: boolean;
}

export interface TreeNode {
  move: string;
  label: string;
  role: string;
  heading: string;
  window: string;
  best: boolean;
  pruned: string[];
  cutoff: string;
  children: TreeNode[];
}

export interface Tree {
  title: string;
  summary: string;
  legend: string[];
  root: TreeNode;
}
