// The sentence about the current phase, and the row of its cycle's phases.
import { EXPLANATIONS, FAMILIES } from "./explanations.js";
import { middleOf } from "./moment.js";
import { between } from "./search.js";
import { byId, formatDuration, html, setText } from "./text.js";

/** @param {string} family */
const familyStyle = (family) => `--fill: var(--${FAMILIES[family].fill}); --label: var(--${FAMILIES[family].label})`;

/** @param {import("./moment.js").Moment} moment */
function contextOf({ time, cycle, lastCycle, step, explanation }) {
  if (!cycle) return lastCycle ? `After cycle ${lastCycle.args.number}` : "Before any cycle";
  const name = `Cycle ${cycle.args.number}`;
  if (!step) return name;
  if (time > step.end || time < step.start)
    return `${name} · between phases, just ${time > step.end ? "after" : "before"}`;
  return `${name} · ${explanation.family === "pause" ? "the program is stopped" : "concurrent"} · ${formatDuration(step.end - step.start)}`;
}

/** @param {import("./moment.js").Moment} moment */
export function showExplanation(moment) {
  const { title, does, holds, source, barriers, family } = moment.explanation;
  byId("now").setAttribute("style", familyStyle(family));
  setText("now-context", contextOf(moment));
  setText("now-title", title);
  setText("now-does", does);
  setText("now-holds", holds);
  setText("now-source", source);
  setText("now-barriers", `Barriers: ${barriers}`);
}

/** @param {import("./run.js").Run} run @param {(time: number) => void} seek */
export function createPhaseRow(run, seek) {
  /** @param {import("./run.js").Span} phase */
  function button(phase) {
    const { short, title, family } = EXPLANATIONS[phase.args.phase];
    const node = html(
      "button",
      { style: familyStyle(family) },
      short || title,
      html("small", {}, formatDuration(phase.end - phase.start)),
    );
    node.addEventListener("click", () => seek(middleOf(phase)));
    return node;
  }

  /** @type {import("./run.js").Span | undefined} */
  let shownCycle;
  byId("steps").textContent = "The collector never ran. A smaller heap (-Xmx), or more allocation, would start it.";
  /** @param {import("./moment.js").Moment} moment */
  return (moment) => {
    const cycle = moment.lastCycle || run.cycles[0];
    if (!cycle) return;
    const phases = between(run.phases, cycle.start, cycle.end);
    if (cycle !== shownCycle) byId("steps").replaceChildren(...phases.map(button));
    shownCycle = cycle;
    phases.forEach((phase, index) => {
      const node = byId("steps").children[index];
      if (phase === moment.phase) node.setAttribute("aria-current", "step");
      else node.removeAttribute("aria-current");
    });
  };
}
