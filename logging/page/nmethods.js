// Compiled code: which nmethods are armed, who healed them and how, and which have gone.
import { between } from "./search.js";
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
 * @param {import("./run.js").Run} run @param {number} time @param {number} cycleStart */
function nmethodStatesAt(run, time, cycleStart) {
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
    if (!armed || start > armed.start) return ["ready", start, "compiled"];
    if (healing) return [healing.args.occasion, healing.start, `healed by ${healing.thread.name}, general`];
    return isSwept ? ["swept", armed.start, bySweep] : ["armed", armed.start, "armed at Final Mark"];
  };
}

/** @param {string} state @param {string} title */
const nmethodCell = (state, title) => html("span", { class: `cell ${state}`, title }, NMETHOD_STATES[state][0]);

/** @param {import("./run.js").Run} run @param {import("./moment.js").Moment} moment */
export function showNMethods(run, { time, lastCycle }) {
  const cycleStart = lastCycle ? lastCycle.start : 0;
  const stateOf = nmethodStatesAt(run, time, cycleStart);
  const present = between(run.nmethods, -1, time)
    .filter(({ freed }) => !freed || freed.start > cycleStart)
    .map((nmethod) => {
      const [state, since, why] = stateOf(nmethod);
      return { name: nmethod.name, state, since, why };
    });
  setText(
    "nmethod-count",
    counted(present.length, "nmethod") + (present.length > MAX_CELLS ? `; the newest ${MAX_CELLS} are drawn` : ""),
  );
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
