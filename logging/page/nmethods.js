// Compiled code: which nmethods are armed, who healed them and how, and which have gone.
import { between, latest } from "./search.js";
import { byId, counted, formatCount, html, setText, tableRow } from "./text.js";

const MAX_CELLS = 150;
const MAX_CHANGES = 6;

/** @type {Record<string, [string, string]>} */
const NMETHOD_STATES = {
  ready: ["", "ready"],
  armed: ["!", "armed"],
  entry: ["E", "healed at entry"],
  stack: ["S", "healed on a stack"],
  swept: ["U", "healed by unloading"],
  invalid: ["×", "invalid"],
  freed: ["–", "freed"],
};

/** Returns a function that gives the state of an nmethod, since when it has had it, and why.
 * @param {import("./run.js").Run} run @param {number} time @param {number} cycleStart
 * @param {boolean} isYoung A young cycle arms only some, and the recording does not say which. */
function nmethodStatesAt(run, time, cycleStart, isYoung) {
  const armed = between(run.armings, cycleStart, time).pop();
  const healings = new Map(between(run.healings, cycleStart, time).map((healing) => [healing.args.id, healing]));
  const sweeps = between(run.sweeps, cycleStart, time);
  const isSwept = sweeps.length > 0 && sweeps.every((sweep) => sweep.end <= time);
  const bySweep = isSwept
    ? `healed by ${sweeps.map((sweep) => sweep.thread.name).join(", ")}, ${sweeps[0].args.way}`
    : "";
  /** @param {import("./run.js").NMethod} nmethod @returns {[string, number, string]} */
  return ({ id, start, invalidated, freed }) => {
    const healing = healings.get(id);
    if (freed && freed.start <= time) return ["freed", freed.start, "freed"];
    if (invalidated && invalidated.start <= time)
      return ["invalid", invalidated.start, `invalid: ${invalidated.args.reason}`];
    if (healing) return [healing.args.occasion, healing.start, `healed by ${healing.thread.name}, general`];
    if (!armed || start > armed.start || isYoung) return ["ready", start, "compiled"];
    return isSwept ? ["swept", armed.start, bySweep] : ["armed", armed.start, "armed at Final Mark"];
  };
}

/** @param {string} state @param {string} title */
const nmethodCell = (state, title) => html("span", { class: `cell ${state}`, title }, NMETHOD_STATES[state][0]);

/** What happens to compiled code at exactly this time.
 * @param {import("./run.js").Run} run @param {import("./moment.js").Moment} moment */
export function remarkOnCode(run, { time }) {
  const arming = latest(run.armings, time),
    healing = latest(run.healings, time),
    sweep = latest(run.sweeps, time);
  if (arming && arming.start === time) return `Final Mark arms ${counted(arming.args.count, "nmethod")} at once.`;
  if (sweep && sweep.end === time)
    return `The collector has been through ${counted(sweep.args.visited, "nmethod")}, the ${sweep.args.way} way.`;
  if (!healing || healing.start !== time) return "";
  const nmethod = run.nmethods.find(({ id }) => id === healing.args.id),
    name = nmethod ? nmethod.name : "an nmethod";
  return `Thread ${healing.thread.name} heals ${name}, ${healing.args.occasion === "entry" ? "as it enters it" : "which is on a stack"}.`;
}

/** @param {import("./run.js").Run} run @param {import("./moment.js").Moment} moment @param {number} askedId */
export function showNMethods(run, { time, lastCycle }, askedId) {
  const cycleStart = lastCycle ? lastCycle.start : 0;
  const stateOf = nmethodStatesAt(run, time, cycleStart, Boolean(lastCycle && lastCycle.args.young));
  const present = between(run.nmethods, -1, time)
    .filter(({ id, freed }) => !freed || freed.start > cycleStart || id === askedId)
    .map((nmethod) => {
      const [state, since, why] = stateOf(nmethod);
      return { name: nmethod.name, state, since: nmethod.id === askedId ? Infinity : since, why };
    });
  const sample = run.about.thinned.some(({ what }) => what === "nmethods") && latest(run.loaded, time);
  const count = sample
    ? `${counted(sample.args.nmethods, "nmethod")} at the last count, of which ${formatCount(present.length)} were kept`
    : counted(present.filter(({ state }) => state !== "freed").length, "nmethod");
  setText("nmethod-count", count + (present.length > MAX_CELLS ? `; the newest ${MAX_CELLS} are drawn` : ""));
  byId("nmethod-cells").replaceChildren(
    ...present.slice(-MAX_CELLS).map(({ name, state, why }) => nmethodCell(state, `${name}: ${why}`)),
  );
  byId("nmethod-legend").replaceChildren(
    ...Object.entries(NMETHOD_STATES).map(([state, [, name]]) =>
      html(
        "span",
        {},
        nmethodCell(state, name),
        `${name} ${formatCount(present.filter((each) => each.state === state).length)}`,
      ),
    ),
  );
  const changes = present
    .sort((one, other) => one.since - other.since)
    .slice(-MAX_CHANGES)
    .reverse();
  byId("nmethod-changes").replaceChildren(
    ...changes.map(({ name, why }) => tableRow(name.replace(/^[\w.]+\./, ""), why)),
  );
}
