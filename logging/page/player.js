// The current time, the stretch of time on show, and the ways to move them.
//
// A phase may take microseconds and the gap between cycles seconds, so playing goes from stop to stop at an even pace.
import { middleOf } from "./moment.js";
import { between, countUpTo, latest } from "./search.js";

const STOP_MILLISECONDS = 1200;
const LEAST_SPAN = 2;
const HEALINGS_PER_CYCLE = 6;

/** Where code is armed, where a thread heals some of the program's own, and where unloading has healed the rest.
 * @param {import("./run.js").Run} run @param {import("./run.js").Span} cycle @param {Set<number>} ownIds */
function codeStopsOf(run, { start, end }, ownIds) {
  const entries = between(run.healings, start, end).filter((healing) => ownIds.has(healing.args.id));
  const armings = between(run.armings, start, end).filter((arming) => arming.args.count > 0);
  const sweeps = armings.length ? between(run.sweeps, start, end) : [];
  return [
    ...[...armings, ...entries.slice(0, HEALINGS_PER_CYCLE)].map((event) => event.start),
    ...sweeps.map((sweep) => sweep.end),
  ];
}

/** Each phase, each change of a watched object or a named loader, and the end of each cycle that has phases.
 * @param {import("./run.js").Run} run */
function stopsOf(run) {
  const loaders = [...run.loaders.values()].filter((loader) => loader.kind === "loader");
  const detailed = run.cycles.filter((cycle) => between(run.phases, cycle.start, cycle.end).length > 0);
  const ownIds = new Set(
    run.nmethods.filter(({ name }) => !/^(java|jdk|sun|rapidan)\./.test(name)).map(({ id }) => id),
  );
  const times = [
    0,
    run.about.end,
    ...run.phases.filter((phase) => phase.args.phase !== "CLASS_UNLOADING").map(middleOf),
    ...run.substeps.map(middleOf),
    ...run.safepoints.filter((safepoint) => !safepoint.name.startsWith("Shenandoah")).map(middleOf),
    ...run.objects
      .filter((event) => event.name !== "Watched" && event.args.cause !== "found")
      .map((event) => event.start),
    ...(loaders.length <= 100 ? [...loaders, ...run.dependencies].map((each) => each.start) : []),
    ...run.gaps.map(middleOf),
    ...detailed.flatMap((cycle) => codeStopsOf(run, cycle, ownIds)),
    ...detailed.map((cycle) => Math.min(cycle.end + 0.01, run.about.end)),
  ];
  return [...new Set(times)].sort((one, other) => one - other).map((start) => ({ start }));
}

export class Player {
  /** @param {import("./run.js").Run} run @param {() => void} changed */
  constructor(run, changed) {
    this.run = run;
    this.changed = changed;
    this.stops = stopsOf(run);
    this.time = 0;
    this.from = 0;
    this.to = run.about.end;
    /** @type {"cycle" | "run" | "zoomed"} */
    this.view = "cycle";
    this.speed = 1;
    this.frame = 0; // The pending animation frame, while it plays.
  }

  /** @param {number} time */
  moveTo(time) {
    this.time = Math.min(Math.max(time, 0), this.run.about.end);
    const span = this.to - this.from;
    if (this.view === "run") this.setWindow(0, this.run.about.end);
    else if (this.view === "cycle") this.fitCycle();
    else if (this.time < this.from || this.time > this.to) this.setWindow(this.time - span / 2, this.time + span / 2);
    this.changed();
  }

  /** @param {number} from @param {number} to */
  setWindow(from, to) {
    this.from = Math.max(from, 0);
    this.to = Math.min(Math.max(to, this.from + LEAST_SPAN), this.run.about.end);
  }

  /** Between cycles, shows the gap with the cycles on both sides of it. */
  fitCycle() {
    const index = countUpTo(this.run.cycles, this.time);
    const [last, next] = [this.run.cycles[index - 1], this.run.cycles[index]];
    const from = last ? last.start : 0;
    const isInside = last && this.time <= last.end + (last.end - last.start) * 0.02;
    const to = isInside ? last.end : next ? next.end : this.run.about.end;
    this.setWindow(from - (to - from) * 0.03, to + (to - from) * 0.03);
  }

  /** @param {number} time */
  seek(time) {
    cancelAnimationFrame(this.frame);
    this.frame = 0;
    this.moveTo(time);
  }

  /** @param {1 | -1} direction */
  step(direction) {
    const stop = direction > 0 ? this.stops[countUpTo(this.stops, this.time)] : latest(this.stops, this.time - 1e-4);
    this.seek(stop ? stop.start : this.time);
  }

  /** Goes to the first phase of another cycle.
   * @param {1 | -1} direction */
  stepCycle(direction) {
    const index = countUpTo(this.run.cycles, this.time) - 1;
    const isPast = index >= 0 && this.time > this.run.cycles[index].end;
    const cycle = this.run.cycles[direction < 0 && isPast ? index : index + direction];
    if (cycle) this.seek(middleOf(between(this.run.phases, cycle.start, cycle.end)[0] || cycle));
    else this.seek(direction > 0 ? this.run.about.end : 0);
  }

  /** @param {"cycle" | "run"} view */
  show(view) {
    this.view = view;
    this.moveTo(this.time);
  }

  /** @param {number} from @param {number} to */
  zoom(from, to) {
    this.view = "zoomed";
    this.setWindow(from, to);
    this.moveTo(this.time < from || this.time > to ? middleOf({ start: from, end: to }) : this.time);
  }

  /** @param {number} factor */
  zoomBy(factor) {
    this.zoom(this.time - (this.time - this.from) / factor, this.time + (this.to - this.time) / factor);
  }

  togglePlaying() {
    if (this.frame) return this.seek(this.time);
    let position = this.time >= this.run.about.end ? 0 : countUpTo(this.stops, this.time);
    let previous = performance.now();
    /** @param {number} now */
    const advance = (now) => {
      position += (Math.min(Math.max(now - previous, 0), 100) * this.speed) / STOP_MILLISECONDS;
      previous = now;
      const stop = this.stops[Math.floor(position)];
      if (!stop) return this.seek(this.run.about.end);
      this.frame = requestAnimationFrame(advance);
      if (stop.start !== this.time) this.moveTo(stop.start);
    };
    this.frame = requestAnimationFrame(advance);
    this.changed();
  }
}
