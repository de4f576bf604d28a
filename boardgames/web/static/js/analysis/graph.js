// A reviewed game's course: up is good for the first player.

/** @import { Step } from "../parts/variations.js" */
/** @import { Scene } from "../types.js" */
import { svg } from "../dom.js";

const [WIDTH, HEIGHT, MARGIN] = [360, 120, 12];
const ROOMY_MOVES = 25;

/**
 * @param {Step[]} steps the game, from its start
 * @param {Step} current
 * @param {Scene} scene
 * @param {(step: Step) => void} go
 */
export function graph(steps, current, scene, go) {
  const span = Math.max(steps.length - 1, 1);
  const across = (/** @type {number} */ it) => MARGIN + (it / span) * (WIDTH - 2 * MARGIN);
  const middle = HEIGHT / 2;
  const points = steps.flatMap(({ judgement }) => {
    if (!judgement) return [];
    const sign = judgement.player ? -1 : 1;
    const up = (/** @type {number} */ lead) => middle - sign * lead * (middle - MARGIN);
    const [x, y] = [across(judgement.number), up(judgement.played.advantage)];
    return [{ x, y, before: up(judgement.best.advantage), judgement }];
  });
  const course = points.map(({ x, y }) => [x, y]);
  if (points.length) course.unshift([across(points[0].judgement.number - 1), points[0].before]);
  const [left, right] = [course[0]?.[0] ?? 0, course.at(-1)?.[0] ?? 0];
  const area = [[left, middle], ...course, [right, middle]].join(" ");
  const halves = [0, 1].map((player) => {
    const box = { y: player * middle, width: WIDTH, height: middle };
    const viewBox = `0 ${box.y} ${WIDTH} ${middle}`;
    const shape = svg("polygon", { points: area, fill: scene.colours[player] });
    return svg("svg", { ...box, viewBox }, shape);
  });
  const small = (/** @type {string | null} */ grade) =>
    grade === "inaccuracy" && span > ROOMY_MOVES;
  const marks = points
    .filter(({ judgement }) => judgement.grade)
    .map(({ x, y, judgement }) =>
      svg(
        "g",
        { class: `slip ${judgement.grade}`, transform: `translate(${x} ${y})` },
        svg("circle", { r: small(judgement.grade) ? 2.5 : 7 }),
        !small(judgement.grade) && svg("text", { y: 3.2 }, judgement.sign),
      ),
    );
  const here = across(current.number);
  const label = `The course of the game. Up is good for ${scene.sides[0]}.`;
  const element = svg(
    "svg",
    { class: "graph", viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": label },
    ...halves,
    svg("path", { class: "axis", d: `M0 ${middle}H${WIDTH}` }),
    svg("polyline", { points: course.join(" ") }),
    steps.includes(current) && svg("path", { class: "here", d: `M${here} 0V${HEIGHT}` }),
    svg("text", { class: "side", x: 4, y: 9 }, scene.sides[0]),
    svg("text", { class: "side", x: 4, y: HEIGHT - 3 }, scene.sides[1]),
    ...marks,
  );
  element.addEventListener("pointerdown", (event) => {
    const box = element.getBoundingClientRect();
    const x = ((event.clientX - box.left) / box.width) * WIDTH;
    const number = Math.round(((x - MARGIN) / (WIDTH - 2 * MARGIN)) * span);
    go(steps[Math.min(Math.max(number, 0), steps.length - 1)]);
  });
  return element;
}
