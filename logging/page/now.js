// The sentence about the current phase, and the row of its cycle's phases.
import { EXPLANATIONS, FAMILIES, phaseName } from "./explanations.js";
import { middleOf } from "./moment.js";
import { between } from "./search.js";
import { byId, counted, formatDuration, html, setText } from "./text.js";

/** @param {string} family */
const familyStyle = (family) => `--fill: var(--${FAMILIES[family].fill}); --label: var(--${FAMILIES[family].label})`;

/** @param {import("./moment.js").Moment} moment */
function contextOf({ time, cycle, gap, lastCycle, step, isStopped }) {
  if (gap) return `${counted(gap.args.count, "cycle")} not shown, in ${formatDuration(gap.end - gap.start)}`;
  if (!cycle) return lastCycle ? `After cycle ${lastCycle.args.number}` : "Before any cycle";
  const name = `Cycle ${cycle.args.number}${cycle.args.young ? " (young)" : ""}`;
  if (!step) return name;
  if (time > step.end || time < step.start)
    return `${name} · between phases, just ${time > step.end ? "after" : "before"}`;
  return `${name} · ${isStopped ? "the program is stopped" : "concurrent"} · ${formatDuration(step.end - step.start)}`;
}

/** @param {import("./moment.js").Moment} moment @param {string[]} remarks What else happens at this moment. */
export function showExplanation(moment, remarks) {
  const { does, holds, source, family } = moment.explanation;
  const barriers = moment.isFull
    ? "none, as no thread runs"
    : moment.barriers
      ? moment.barriers.join(", ") || "none"
      : "not recorded";
  const stillness = moment.movesNothing
    ? "Nothing moves in this cycle: no region is worth copying now, so the collection set is empty."
    : "";
  byId("now").setAttribute("style", familyStyle(moment.isFull ? "pause" : family));
  setText("now-context", contextOf(moment));
  setText("now-title", moment.title);
  setText("now-does", does);
  setText("now-remark", [...remarks, stillness].filter(Boolean).join(" "));
  setText("now-holds", holds);
  setText("now-source", source);
  setText("now-barriers", `Barriers: ${barriers}`);
}

/** @param {import("./run.js").Run} run @param {(time: number) => void} seek */
export function createPhaseRow(run, seek) {
  /** @param {import("./run.js").Span} phase */
  function button(phase) {
    const { family } = EXPLANATIONS[phase.args.phase];
    const node = html(
      "button",
      { style: familyStyle(family) },
      phaseName(phase),
      html("small", {}, formatDuration(phase.end - phase.start)),
    );
    node.addEventListener("click", () => seek(middleOf(phase)));
    return node;
  }

  /** @type {import("./run.js").Span | undefined} */
  let shownCycle;
  byId("steps").textContent =
    run.about.ending === "unfinished"
      ? ""
      : "No cycle began in this recording. A smaller heap (-Xmx), or more allocation, would start one.";
  /** @param {import("./moment.js").Moment} moment */
  return (moment) => {
    const cycle = moment.lastCycle || run.cycles[0];
    if (!cycle) return;
    const phases = between(run.phases, cycle.start, cycle.end);
    const hadFocus = byId("steps").contains(document.activeElement);
    if (cycle !== shownCycle) byId("steps").replaceChildren(...phases.map(button));
    shownCycle = cycle;
    phases.forEach((phase, index) => {
      const node = byId("steps").children[index];
      if (phase === moment.phase) node.setAttribute("aria-current", "step");
      else node.removeAttribute("aria-current");
    });
    const heir = byId("steps").querySelector("[aria-current]") || byId("steps").firstElementChild || byId("play");
    if (hadFocus && !byId("steps").contains(document.activeElement)) /** @type {HTMLElement} */ (heir).focus();
  };
}
