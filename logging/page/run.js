// Reads the trace into sorted lists. All times are microseconds since the VM started.

/**
 * @typedef {{ph: string, cat: string, name: string, tid: number, ts: number, dur?: number, args: any}} TraceEvent
 * @typedef {{what: string, unit: string, stride: number, kept: number, of: number}} Thinning
 * @typedef {{count: number, total_ns: number, max_ns: number, median_ns: number, buckets: [number, number][]}} Pauses
 * @typedef {{version: number, vm: string, title: string, ending: string, end: number, totals: Record<string, number>,
 *   pauses: Pauses, thinned: Thinning[], started_late: boolean}} About
 * @typedef {{name: string, start: number, end: number, thread: Thread, args: any}} Span An instant ends as it starts.
 * @typedef {{name: string, java: boolean, start: number, end: number, work: Span[]}} Thread
 * @typedef {{id: number, name: string, kind: string, parent: number, start: number, end: number, freed?: number}}
 *   Loader It ends when it is unlinked.
 * @typedef {{id: number, name: string, start: number, invalidated?: Span, freed?: Span}} NMethod
 * @typedef {ReturnType<typeof readRun>} Run
 */

/** @param {Span} span */
const isSubstep = (span) => /^(UNLINK|RENDEZVOUS|PURGE)/.test(span.args.phase);
/** Only the gross time of a pause is shown.
 * @param {Span} span */
const isNetPause = (span) => /^(INIT_MARK|FINAL_MARK|TENURE|FULL)$/.test(span.args.phase);

/** @param {TraceEvent[]} events @returns {Map<number, Thread>} */
function readThreads(events) {
  const named = events.filter((event) => event.ph === "M" && event.name === "thread_name");
  return new Map(named.map((event) => [event.tid, { ...event.args, work: [] }]));
}

/** Returns a function that gives the spans of a category, or those of one name in it.
 * @param {TraceEvent[]} events @param {Map<number, Thread>} threads */
function sortSpans(events, threads) {
  /** @type {Map<string, Span[]>} */
  const categories = new Map();
  for (const { ph, cat, name, tid, ts, dur, args } of events) {
    const thread = threads.get(tid);
    if (ph === "M" || !thread) continue;
    const spans = categories.get(cat) || [];
    spans.push({ name, start: ts, end: ts + (dur || 0), thread, args });
    categories.set(cat, spans);
  }
  for (const spans of categories.values()) spans.sort((one, other) => one.start - other.start);
  /** @param {string} category @param {string} [name] */
  return (category, name) => (categories.get(category) || []).filter((span) => !name || span.name === name);
}

/** A cycle that was under way at the end of the run has no second mark.
 * @param {Span[]} marks @param {number} end */
const readCycles = (marks, end) =>
  marks.flatMap((mark, index) =>
    "number" in mark.args ? [{ ...mark, end: marks[index + 1] ? marks[index + 1].start : end }] : [],
  );

/** The times in which cycles ran that thinning has dropped.
 * @param {Span[]} cycles */
const gapsBetween = (cycles) =>
  cycles.slice(1).flatMap((next, index) => {
    const count = next.args.stretch - cycles[index].args.stretch - 1;
    return count > 0 ? [{ ...next, start: cycles[index].end + 0.001, end: next.start, args: { count } }] : [];
  });

/** @param {Span[]} spans */
function readLoaders(spans) {
  /** @type {Map<number, Loader>} */
  const loaders = new Map();
  for (const { name, start, args } of spans) {
    const loader = loaders.get(args.id);
    if (name === "Created") loaders.set(args.id, { ...args, start, end: Infinity });
    else if (name === "Unloaded" && loader) loader.end = start;
    else if (name === "Freed" && loader) loader.freed = start;
  }
  return loaders;
}

/** @param {Span[]} spans */
function readNMethods(spans) {
  /** @type {Map<number, NMethod>} */
  const nmethods = new Map();
  for (const span of spans) {
    const { id, method } = span.args;
    const nmethod = nmethods.get(id);
    if (span.name === "Compiled") nmethods.set(id, { id, name: method, start: span.start });
    else if (span.name === "Invalidated" && nmethod) nmethod.invalidated = span;
    else if (span.name === "Freed" && nmethod) nmethod.freed = span;
  }
  return [...nmethods.values()];
}

/** @param {{otherData: About, traceEvents: TraceEvent[]}} trace */
export function readRun({ otherData: about, traceEvents }) {
  const threads = readThreads(traceEvents);
  const spansOf = sortSpans(traceEvents, threads);
  for (const work of spansOf("work")) work.thread.work.push(work);
  const phases = spansOf("phase");
  const cycles = readCycles(spansOf("cycle"), about.end);
  return {
    about,
    threads: [...threads.values()],
    cycles,
    gaps: gapsBetween(cycles),
    barriers: spansOf("barriers"),
    phases: phases.filter((span) => !isSubstep(span) && !isNetPause(span)),
    substeps: phases.filter((span) => /^(UNLINK_|RENDEZVOUS|PURGE_)/.test(span.args.phase)),
    safepoints: spansOf("safepoint"),
    tasks: spansOf("task"),
    heap: spansOf("heap", "Heap"),
    loaded: spansOf("heap", "Loaded"),
    maps: spansOf("heap", "Regions"),
    loaders: readLoaders(spansOf("loader")),
    dependencies: spansOf("loader", "Dependency"),
    nmethods: readNMethods(spansOf("nmethod")),
    armings: spansOf("nmethod", "Armed"),
    healings: spansOf("nmethod", "Healed"),
    sweeps: spansOf("nmethod", "Healed the rest"),
    objects: spansOf("object"),
  };
}
