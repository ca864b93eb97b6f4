// The map of regions. Each is a box that is filled from the bottom: first what is live, then the garbage.
import { between, latest } from "./search.js";
import { byId, COLOURS, counted, formatBytes, formatCount, html, setText } from "./text.js";

const MAP_HEIGHT = 200;
const MAX_BOX_SIZE = 64;
const LEAST_NUMBERED_SIZE = 24;
const MAX_RANGES = 8;
/** @type {Record<string, [string, string]>} Of what is used, and of what is live. */
const REGION_COLOURS = {
  F: ["ground", "ground"],
  N: ["sky", "sky"],
  O: ["garbage", "blue"],
  C: ["cream", "orange"],
  L: ["green", "green"],
  M: ["garbage", "green"],
};

/** @typedef {{state: string, used: number, live: number, count: number}} RegionRun The shares are from 0 to 1. */

/** @param {string} map @returns {RegionRun[]} */
const decodeMap = (map) =>
  [...map.matchAll(/([A-Z])([\da-f])([\da-f])(\d*)/g)].map(([, state, used, live, count]) => ({
    state,
    used: parseInt(used, 16) / 15,
    live: parseInt(live, 16) / 15,
    count: Number(count || 1),
  }));

/** A letter for each region, from either kind of map.
 * @param {RegionRun[] | string} map */
const lettersOf = (map) =>
  typeof map === "string"
    ? map.replace(/(\D)(\d+)/g, (_, letter, count) => letter.repeat(count))
    : map.map(({ state, count }) => state.repeat(count)).join("");

/** Which regions a cleanup has freed, by the maps on both sides of it.
 * @param {import("./run.js").Run} run @param {import("./moment.js").Moment} moment */
export function remarkOnRegions(run, { cycle, step }) {
  if (!cycle || !step || !["CLEANUP", "FULL_GROSS"].includes(step.args.phase)) return "";
  const maps = [between(run.maps, cycle.start, step.start).pop(), between(run.maps, step.end, cycle.end)[0]];
  const [before, after] = maps.map((map) => (map ? lettersOf(decodeMap(map.args.map)) : ""));
  if (!before || !after) return "";
  const changes = [...before]
    .map((state, index) => (state !== "F" && (after[index] || "F") === "F" ? "x" : " "))
    .join("");
  const ranges = [...changes.matchAll(/x+/g)].map(({ 0: { length }, index = 0 }) =>
    length > 1 ? `${index}–${index + length - 1}` : `${index}`,
  );
  if (!ranges.length) return "After it, no region is free that was in use before.";
  const listed = ranges.slice(0, MAX_RANGES).join(", ") + (ranges.length > MAX_RANGES ? " and others" : "");
  return `It frees ${counted(changes.replace(/ /g, "").length, "region")}: ${listed}.`;
}

/** A young region has a light corner, and an old one with remembered slots a dark one.
 * @param {CanvasRenderingContext2D} context @param {string} generation @param {number} x @param {number} y
 * @param {number} size */
function drawGeneration(context, generation, x, y, size) {
  if (generation !== "Y" && generation !== "R") return;
  const side = Math.max(size * 0.4, 2),
    edge = generation === "Y" ? y : y + size;
  context.fillStyle = generation === "Y" ? COLOURS.pink : COLOURS.ink;
  context.fill(new Path2D(`M${x + size} ${edge}h${-side}l${side} ${generation === "Y" ? side : -side}z`));
}

/** @param {RegionRun[]} runs @param {string} states */
const countRegions = (runs, states) => runs.reduce((sum, run) => sum + (states.includes(run.state) ? run.count : 0), 0);

/** @param {CanvasRenderingContext2D} context @param {RegionRun} region @param {number} x @param {number} y
 * @param {number} size */
function drawRegion(context, { state, used, live }, x, y, size) {
  /** @param {string} colour @param {number} share */
  function fill(colour, share) {
    context.fillStyle = COLOURS[colour];
    context.fillRect(x, y + size * (1 - share), size, size * share);
  }
  const [usedColour, liveColour] = REGION_COLOURS[state];
  fill("ground", 1);
  fill(usedColour, used);
  fill(liveColour, live && Math.max(live, 0.14)); // Any less would hide behind an outline.
  if (state === "L" || state === "M") {
    context.fillStyle = COLOURS.paper;
    context.fillRect(x, y + size * 0.44, size, size * 0.12);
  } else if (state === "C" && size < 8) {
    fill("red", 1); // Too small for an outline.
  } else if (state === "C") {
    const line = Math.max(size / 16, 1);
    context.strokeStyle = COLOURS.ink;
    context.lineWidth = line;
    context.strokeRect(x + line / 2, y + line / 2, size - line, size - line);
  }
}

/** @param {string} sample @param {string} text */
function regionKey(sample, text, generation = "") {
  const canvas = /** @type {HTMLCanvasElement} */ (html("canvas", { width: 32, height: 32 }));
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  drawRegion(context, decodeMap(sample)[0], 0, 0, 32);
  drawGeneration(context, generation, 0, 0, 32);
  return html("span", {}, canvas, text);
}

/** @param {CanvasRenderingContext2D} context @param {number} index @param {number} x @param {number} y */
function drawNumber(context, index, x, y) {
  const scale = devicePixelRatio;
  Object.assign(context, {
    font: `${13 * scale}px system-ui, sans-serif`,
    lineWidth: 3 * scale,
    strokeStyle: COLOURS.paper,
    fillStyle: COLOURS.ink,
  });
  context.strokeText(String(index), x + 3 * scale, y + 14 * scale);
  context.fillText(String(index), x + 3 * scale, y + 14 * scale);
}

/** @param {RegionRun[]} runs @param {string} generations @param {number} total */
function drawMap(runs, generations, total) {
  const canvas = /** @type {HTMLCanvasElement} */ (byId("regions"));
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  const width = Math.round(canvas.clientWidth * devicePixelRatio);
  let pitch = Math.floor(MAX_BOX_SIZE * devicePixelRatio);
  const perRow = () => Math.floor(width / pitch);
  while (pitch > 1 && Math.ceil(total / perRow()) * pitch > MAP_HEIGHT * devicePixelRatio) pitch--;
  canvas.width = width;
  canvas.height = Math.ceil(total / perRow()) * pitch;
  const size = pitch - (pitch > 3 ? Math.ceil(pitch / 14) : 0);
  let index = 0;
  for (const run of [...runs, { state: "F", used: 0, live: 0, count: total }]) {
    for (const end = Math.min(index + run.count, total); index < end; index++) {
      const x = (index % perRow()) * pitch,
        y = Math.floor(index / perRow()) * pitch;
      drawRegion(context, run, x, y, size);
      drawGeneration(context, generations[index], x, y, size);
      if (size >= LEAST_NUMBERED_SIZE * devicePixelRatio) drawNumber(context, index, x, y);
    }
  }
  canvas.onmousemove = ({ offsetX, offsetY }) => {
    const [column, row] = [offsetX, offsetY].map((offset) => Math.floor((offset * devicePixelRatio) / pitch));
    canvas.title = column < perRow() && row * perRow() + column < total ? `Region ${row * perRow() + column}` : "";
  };
}

/** Shows as many regions as were ever in use.
 * @param {import("./run.js").Run} run */
export function createRegionMap(run) {
  const last = run.maps[run.maps.length - 1];
  const total = Math.max(last ? countRegions(decodeMap(last.args.map), "FNOCLM") : 0, 1);
  let shown = "";
  /** @param {import("./moment.js").Moment} moment */
  return ({ time, cycle, gap }) => {
    const map = latest(run.maps, time);
    const isThinned = Boolean(gap || (map && cycle && map.start < cycle.start && map === latest(run.maps, cycle.end)));
    const wanted = [map && map.start, isThinned, byId("regions").clientWidth].join();
    if (shown === wanted) return;
    shown = wanted;
    const runs = map ? decodeMap(map.args.map) : [];
    const generations = map ? lettersOf(map.args.generations) : "";
    drawMap(runs, generations, total);
    /** @param {string} states */
    const count = (states) => formatCount(countRegions(runs, states));
    const size = map
      ? `${count("NOCLM")} of ${formatCount(map.args.count)} in use, ${formatBytes(map.args.region_bytes)} each`
      : "";
    setText("region-count", isThinned ? "thinned: this map is an earlier one" : size);
    byId("region-legend").replaceChildren(
      regionKey("Nf0", `not traced ${count("N")}`),
      regionKey("Of9", `traced (blue is live) ${count("O")}`),
      regionKey("Cf6", `collection set ${count("C")}`),
      regionKey("Mff", `large object ${count("LM")}`),
      regionKey("F00", "free"),
      regionKey("F00", `young ${formatCount(generations.split("Y").length - 1)}`, "Y"),
      regionKey("F00", `old, in the remembered set ${formatCount(generations.split("R").length - 1)}`, "R"),
    );
    byId("regions").setAttribute("aria-label", `Map of regions: ${size}`);
  };
}
