// Draws a row for each thread into a chart that supplies the time axis.
import { EXPLANATIONS, FAMILIES, phaseName } from "./explanations.js";
import { overlapping } from "./search.js";
import { COLOURS, fitted } from "./text.js";

export const LANE_HEIGHT = 24;
const USUAL_THREAD_COUNT = 4;
const THREADS_OF_THE_VM = [
  "Reference Handler",
  "Finalizer",
  "Signal Dispatcher",
  "Common-Cleaner",
  "Notification Thread",
  "Compiler",
  "Attach Listener",
  "other threads",
  "DestroyJavaVM",
];
const MAX_UNCROWDED_CYCLES = 12;

/** @typedef {{name: string, draw: (bar: DrawBar) => void}} Lane */
/** @typedef {(span: {start: number, end: number}, fill: string, text?: string, label?: string) => void} DrawBar */

/** @param {string} name @param {import("./run.js").Span[]} phases @returns {Lane} */
const phaseLane = (name, phases) => ({
  name,
  draw(bar) {
    for (const phase of phases) {
      const { family } = EXPLANATIONS[phase.args.phase];
      bar(phase, FAMILIES[family].fill, phaseName(phase), FAMILIES[family].label);
    }
  },
});

/** @param {import("./run.js").Run} run @param {import("./run.js").Thread} thread @param {number} from
 * @param {number} to
 * @returns {Lane} */
const threadLane = (run, thread, from, to) => ({
  name: thread.name,
  draw(bar) {
    if (thread.java) bar(thread, "ground");
    for (const work of overlapping(thread.work, from, to)) {
      if (work.name === "Waiting for memory") bar(work, "red", work.name, "paper");
      else bar(work, work.name.startsWith("Waiting") ? "garbage" : "sky", work.name);
    }
    const pauses = thread.java
      ? overlapping(run.safepoints, Math.max(from, thread.start), Math.min(to, thread.end))
      : [];
    for (const pause of pauses) bar(pause, "ink", "stopped", "paper");
  },
});

/** The program's own threads come first, and of those the ones that did the most, unless all are wanted.
 * @param {import("./run.js").Run} run @param {number} from @param {number} to @param {boolean} wantsAll */
export function chooseLanes(run, from, to, wantsAll) {
  const driver = run.cycles.length ? run.cycles[0].thread : undefined;
  const threads = run.threads.filter((thread, index) => {
    const isWorthShowing = thread.work.length > 0 || (thread.java && index > 0);
    return thread !== driver && isWorthShowing && thread.start <= to && thread.end >= from;
  });
  /** @param {import("./run.js").Thread} thread */
  const rank = (thread) =>
    thread.name === "main" ? 2 : thread.java && !THREADS_OF_THE_VM.includes(thread.name) ? 1 : 0;
  /** @param {import("./run.js").Thread} thread */
  const weight = (thread) => rank(thread) * 1e9 + overlapping(thread.work, from, to).length;
  const shown = wantsAll
    ? threads
    : threads.sort((one, other) => weight(other) - weight(one)).slice(0, USUAL_THREAD_COUNT);
  const phases = phaseLane("Collector", overlapping(run.phases, from, to));
  const cycles = overlapping(run.cycles, from, to);
  /** @type {Lane[]} */
  const lanes = [
    {
      name: "Cycle",
      draw(bar) {
        for (const gap of overlapping(run.gaps, from, to)) bar(gap, "cream", `${gap.args.count} left out`);
        for (const { args, ...span } of cycles)
          bar(span, "garbage", `${args.number}${args.young ? " (young)" : ""}: ${args.cause}`);
      },
    },
    phases,
    phaseLane("… unloading", overlapping(run.substeps, from, to)),
    ...shown.map((thread) => threadLane(run, thread, from, to)),
  ];
  return {
    lanes,
    hiddenCount: threads.length - shown.length,
    isCrowded: cycles.length > MAX_UNCROWDED_CYCLES,
    rowCount: Math.max(lanes.length, 3 + USUAL_THREAD_COUNT),
  };
}

/** A span too short to see is widened. In a crowd that would make a few pauses look like one long one, so there it
 * keeps its width, and gets a tick.
 * @param {uPlot} chart @param {{lanes: Lane[], isCrowded: boolean}} chosen */
export function drawLanes(chart, { lanes, isCrowded }) {
  const { ctx: context, bbox } = chart;
  const scale = devicePixelRatio;
  const height = (LANE_HEIGHT - 4) * scale;
  context.save();
  context.font = `${14 * scale}px system-ui, sans-serif`;
  context.textBaseline = "middle";
  context.textAlign = "left";
  lanes.forEach((lane, row) => {
    const top = bbox.top + row * LANE_HEIGHT * scale;
    context.fillStyle = COLOURS.ink;
    context.fillText(fitted(lane.name, bbox.left / scale - 6), 0, top + height / 2);
    lane.draw((span, fill, text = "", label = "ink") => {
      const left = Math.max(chart.valToPos(span.start, "x", true), bbox.left);
      const width = Math.min(chart.valToPos(span.end, "x", true), bbox.left + bbox.width) - left;
      context.fillStyle = COLOURS[fill];
      if (isCrowded && width < 2 * scale) {
        context.fillRect(left, top, width, height);
        context.fillRect(left, top, scale, height / 5);
        return;
      }
      context.fillRect(left, top, Math.max(width - scale, 2 * scale), height);
      if (width < 30 * scale || context.measureText(text).width > width - 8 * scale) return;
      context.fillStyle = COLOURS[label];
      context.fillText(text, left + 4 * scale, top + height / 2);
    });
  });
  context.restore();
}
