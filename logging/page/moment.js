// What is going on at one time, as far as the recording says.
import { EXPLANATIONS, phaseName } from "./explanations.js";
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

/** The names of those that are switched on, unless that was not recorded. Between cycles there are none.
 * @param {Run} run @param {Span} cycle @param {number} time */
function barriersIn(run, cycle, time) {
  const changes = between(run.barriers, cycle.start, cycle.end),
    state = latest(changes, time) || changes[0];
  if (!state) return undefined;
  const arming = between(run.armings, cycle.start, time).pop();
  const sweeps = between(run.sweeps, cycle.start, cycle.end);
  const isArmed = arming && arming.args.count > 0 && !(sweeps.length && sweeps.every((sweep) => sweep.end <= time));
  return [...["marking", "load", "weak"].filter((name) => state.args[name]), ...(isArmed ? ["entry"] : [])];
}

/** Once marking has ended: whether the collection set is empty.
 * @param {Run} run @param {Span} cycle @param {number} time */
function movesNothing(run, cycle, time) {
  const marked = between(run.barriers, cycle.start, time).find((change) => change.args.weak);
  return Boolean(marked && !marked.args.load);
}

/** Between two phases of a cycle, as when a program holds the collector, `phase` is the one before.
 * @param {Run} run @param {number} time */
export function momentAt(run, time) {
  const cycle = during(run.cycles, time),
    safepoint = during(run.safepoints, time);
  const phases = cycle ? between(run.phases, cycle.start, cycle.end) : [];
  const phase = latest(phases, time) || phases[0];
  const step = during(run.substeps, time) || phase;
  const gap = cycle ? undefined : during(run.gaps, time);
  const isUnrecorded = run.about.ending === "unfinished" || (run.about.started_late && time < run.threads[0].start);
  const otherwise = cycle
    ? "THINNED"
    : gap
      ? "LEFT_OUT"
      : isUnrecorded
        ? "UNRECORDED"
        : safepoint
          ? "SAFEPOINT"
          : "IDLE";
  const explanation = EXPLANATIONS[step ? step.args.phase : otherwise];
  const isInPause = Boolean(phase) && EXPLANATIONS[phase.args.phase].family === "pause";
  const isFull = isInPause && phase.args.phase === "FULL_GROSS";
  const seen = isInPause ? Math.max(phase.end, time) : time; // A pause is shown with what it leaves behind.
  return {
    time,
    cycle,
    gap,
    lastCycle: latest(run.cycles, time),
    phase: /** @type {Span | undefined} */ (phase),
    step: /** @type {Span | undefined} */ (step),
    title: step ? phaseName(step) : explanation.title || "",
    explanation,
    isFull,
    isStopped: Boolean(safepoint) || (isInPause && time >= phase.start && time <= phase.end),
    barriers: cycle ? barriersIn(run, cycle, seen) : gap || isUnrecorded ? undefined : [],
    movesNothing: Boolean(cycle && !isFull && movesNothing(run, cycle, seen)),
  };
}

/** @param {{start: number, end: number}} span */
export const middleOf = (span) => (span.start + span.end) / 2;
