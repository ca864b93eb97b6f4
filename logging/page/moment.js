// What is going on at one time.
import { EXPLANATIONS } from "./explanations.js";
import { between, latest } from "./search.js";

/**
 * @typedef {import("./run.js").Run} Run
 * @typedef {import("./run.js").Span} Span
 * @typedef {ReturnType<typeof momentAt>} Moment
 */

/** @param {Span[]} spans @param {number} time */
function during(spans, time) {
  const span = latest(spans, time);
  return span && time <= span.end ? span : undefined;
}

/** Between two phases of a cycle, as when a program holds the collector, `phase` is the one before.
 * @param {Run} run @param {number} time */
export function momentAt(run, time) {
  const cycle = during(run.cycles, time);
  const phases = cycle ? between(run.phases, cycle.start, cycle.end) : [];
  const phase = latest(phases, time) || phases[0];
  const step = during(run.substeps, time) || phase;
  const otherwise = cycle ? "THINNED" : during(run.safepoints, time) ? "SAFEPOINT" : "IDLE";
  return {
    time,
    cycle,
    lastCycle: latest(run.cycles, time),
    phase: /** @type {Span | undefined} */ (phase),
    step: /** @type {Span | undefined} */ (step),
    explanation: EXPLANATIONS[step ? step.args.phase : otherwise],
  };
}

/** @param {{start: number, end: number}} span */
export const middleOf = (span) => (span.start + span.end) / 2;
