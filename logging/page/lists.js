// Every loader and nmethod of the recording, to search by name. Each time in a row is a button that goes there.
import { latest } from "./search.js";
import { byId, formatCount, formatTime, html, setText, tableRow } from "./text.js";

const MAX_ROWS = 100;

/** @typedef {{id: number, name: string, times: (number | undefined)[]}} Life */

/** @param {string} kind @param {Life[]} lives @param {boolean} isThinned
 * @param {(time: number, id: number) => void} choose */
function createList(kind, lives, isThinned, choose) {
  const search = /** @type {HTMLInputElement} */ (byId(`${kind}-search`));
  /** @param {Life} life @param {number | undefined} time */
  function cell(life, time) {
    if (time === undefined) return "–";
    const button = html("button", {}, formatTime(time));
    button.addEventListener("click", () => choose(time, life.id));
    return button;
  }
  function show() {
    const words = search.value.trim().toLowerCase(),
      found = lives.filter(({ name }) => name.toLowerCase().includes(words));
    const rest = found.length > MAX_ROWS ? `; the first ${MAX_ROWS} are listed` : "";
    setText(`${kind}-matches`, `${formatCount(found.length)}${isThinned ? " of those that were kept" : ""}${rest}`);
    byId(`${kind}-list`).replaceChildren(
      ...found.slice(0, MAX_ROWS).map((life) => tableRow(life.name, ...life.times.map((time) => cell(life, time)))),
    );
  }
  search.addEventListener("input", show);
  show();
}

/** A loader is dead from the end of the marking of the cycle that unlinks it.
 * @param {import("./run.js").Run} run @param {import("./run.js").Span[]} markingEnds @param {number} unlinked */
function foundDeadAt(run, markingEnds, unlinked) {
  const cycle = latest(run.cycles, unlinked),
    end = latest(markingEnds, unlinked);
  return cycle && end && end.start >= cycle.start && unlinked <= cycle.end ? end.start : undefined;
}

/** Those that never die come first, and hidden classes last.
 * @param {import("./run.js").Run} run @returns {Life[]} */
function livesOfLoaders(run) {
  const markingEnds = run.barriers.filter((change) => change.args.weak);
  /** @param {import("./run.js").Loader} loader */
  const rank = ({ kind, end }) => (kind === "hidden class" ? 2 : 0) + (end === Infinity ? 0 : 1);
  return [...run.loaders.values()]
    .sort((one, other) => rank(one) - rank(other))
    .map(({ id, name, kind, start, end, freed }) => ({
      id,
      name: kind === "hidden class" ? `a hidden class of ${name}` : name,
      times:
        end === Infinity
          ? [start, undefined, undefined, undefined]
          : [start, foundDeadAt(run, markingEnds, end), end, freed],
    }));
}

/** @param {import("./run.js").Run} run @returns {Life[]} */
function livesOfNMethods(run) {
  const firstHealings = new Map([...run.healings].reverse().map(({ args, start }) => [args.id, start]));
  return run.nmethods.map(({ id, name, start, invalidated, freed }) => ({
    id,
    name,
    times: [start, firstHealings.get(id), invalidated && invalidated.start, freed && freed.start],
  }));
}

/** @param {import("./run.js").Run} run @param {(time: number) => void} seek
 * @returns {{loader: number, nmethod: number}} The ids of those that were last chosen, which the pictures then show. */
export function createLists(run, seek) {
  const chosen = { loader: -1, nmethod: -1 };
  /** @param {"loader" | "nmethod"} kind @param {Life[]} lives */
  function create(kind, lives) {
    createList(
      kind,
      lives,
      run.about.thinned.some(({ what }) => what === `${kind}s`),
      (time, id) => {
        chosen[kind] = id;
        seek(time);
      },
    );
  }
  create("loader", livesOfLoaders(run));
  create("nmethod", livesOfNMethods(run));
  return chosen;
}
