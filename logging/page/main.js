// Reads the trace that is in the page, and connects the views to the player.
import { createLists } from "./lists.js";
import { showLoaders } from "./loaders.js";
import { middleOf, momentAt } from "./moment.js";
import { remarkOnCode, showNMethods } from "./nmethods.js";
import { createPhaseRow, showExplanation } from "./now.js";
import { createObjectView } from "./objects.js";
import { createPauseChart, showSafepoint } from "./pauses.js";
import { Player } from "./player.js";
import { createRegionMap, remarkOnRegions } from "./regions.js";
import { readRun } from "./run.js";
import { byId, counted, formatCount, formatDuration, formatTime, html, setText } from "./text.js";
import { createTimeline } from "./timeline.js";

/** @type {Record<string, string>} */
const ENDINGS = {
  unfinished: "This recording is empty: the VM is still running, or was killed before it could write it.",
  crash: "The VM crashed. This recording goes up to that moment.",
  verifier: "The verifier stopped this run, having found harm. This recording goes up to that moment.",
  saved: "The VM went on after this recording was saved.",
};
const ADDRESS_DELAY_MILLISECONDS = 200; // Browsers limit how often a page may change its address.

/** @param {import("./run.js").Thinning} thinning */
function describeThinning({ what, unit, stride, kept, of }) {
  const how = stride > 1 ? `one ${unit} in ${stride}, with the first and the last few` : "the rest did not fit";
  return `${what} (${formatCount(kept)} of ${formatCount(of)} events; ${how})`;
}

/** @param {import("./run.js").About} about */
function showHeading({ title, end, totals, pauses, ending, thinned, version, vm }) {
  document.title = `${title}: a recording of rapidan`;
  setText("title", title);
  const stopped = `stopped for ${formatDuration(pauses.total_ns / 1e3)} in all`;
  const unloaded = `${counted(totals.loaders_unloaded, "loader")} unloaded`;
  if (ending !== "unfinished")
    setText("summary", [formatDuration(end), counted(totals.cycles, "cycle"), stopped, unloaded].join(" · "));
  setText("version", `Recording format ${version}, written by rapidan ${vm}.`);
  const notices = [
    ENDINGS[ending],
    thinned.length ? `Thinned to stay small: ${thinned.map(describeThinning).join("; ")}.` : "",
  ];
  byId("notices").append(...notices.filter(Boolean).map((text) => html("p", { class: "notice" }, text)));
}

/** @param {string} trace */
function saveTrace(trace) {
  const address = URL.createObjectURL(new Blob([trace], { type: "application/json" }));
  html("a", { href: address, download: "recording.json" }).click();
}

/** @param {KeyboardEvent} event */
function buttonForKey(event) {
  const isTyping =
    event.target instanceof HTMLElement &&
    event.target.matches(event.key === " " ? "[type=search]" : "[type=search], select");
  if (event.ctrlKey || event.altKey || event.metaKey || isTyping) return undefined;
  /** @type {Record<string, string | undefined>} */
  const buttons = {
    " ": "play",
    arrowleft: event.shiftKey ? "previous-cycle" : "previous",
    arrowright: event.shiftKey ? "next-cycle" : "next",
    "+": "zoom-in",
    "=": "zoom-in",
    "-": "zoom-out",
    c: "show-cycle",
    r: "show-run",
  };
  return buttons[event.key.toLowerCase()];
}

/** @param {number} otherwise */
function timeInAddress(otherwise) {
  const match = /^#t=(\d+(\.\d+)?)$/.exec(location.hash);
  return match ? Number(match[1]) : otherwise;
}

let addressTimer = 0;
/** @param {number} time */
function showInAddress(time) {
  clearTimeout(addressTimer);
  addressTimer = setTimeout(() => history.replaceState(null, "", `#t=${time}`), ADDRESS_DELAY_MILLISECONDS);
}

/** @param {Player} player @param {string} trace */
function connectControls(player, trace) {
  const actions = {
    "previous-cycle": () => player.stepCycle(-1),
    previous: () => player.step(-1),
    play: () => player.togglePlaying(),
    next: () => player.step(1),
    "next-cycle": () => player.stepCycle(1),
    "zoom-in": () => player.zoomBy(2),
    "zoom-out": () => player.zoomBy(0.5),
    "show-cycle": () => player.show("cycle"),
    "show-run": () => player.show("run"),
    "all-threads": () => {
      byId("all-threads").setAttribute(
        "aria-pressed",
        String(byId("all-threads").getAttribute("aria-pressed") !== "true"),
      );
      player.changed();
    },
    save: () => saveTrace(trace),
  };
  for (const [id, action] of Object.entries(actions)) byId(id).addEventListener("click", action);
  /** @param {string} id */
  const numberIn = (id) => Number(/** @type {HTMLInputElement} */ (byId(id)).value);
  byId("scrub").addEventListener("input", () => player.seek((numberIn("scrub") / 1000) * player.run.about.end));
  byId("speed").addEventListener("change", () => (player.speed = numberIn("speed")));
  addEventListener("resize", player.changed);
  addEventListener("keydown", (event) => {
    const id = buttonForKey(event);
    if (!id) return;
    event.preventDefault();
    byId(id).click();
  });
  addEventListener("keyup", (event) => buttonForKey(event) && event.preventDefault()); // Or Space presses a button too.
  addEventListener("hashchange", () => player.seek(timeInAddress(player.time)));
}

/** @param {Player} player */
function showControls({ time, view, frame, run }) {
  const clock = formatTime(time);
  showInAddress(time);
  setText("clock", clock);
  setText("play", frame ? "Stop" : "Play");
  /** @type {HTMLInputElement} */ (byId("scrub")).value = String((1000 * time) / run.about.end);
  byId("scrub").setAttribute("aria-valuetext", clock);
  byId("show-cycle").setAttribute("aria-pressed", String(view === "cycle"));
  byId("show-run").setAttribute("aria-pressed", String(view === "run"));
  byId("now").setAttribute("aria-live", frame ? "off" : "polite");
}

/** The program's first note, or else the evacuation in the middle of the run, where there is most to see.
 * @param {import("./run.js").Run} run */
function openingTime(run) {
  const note = run.objects.find((event) => event.name === "Note");
  const evacuations = run.phases.filter((phase) => phase.args.phase === "EVACUATION");
  const phase = evacuations[(evacuations.length - 1) >> 1] || run.phases.find((each) => each.args.phase === "MARK");
  return note ? note.start : phase ? middleOf(phase) : run.about.end;
}

function main() {
  const trace = byId("trace").textContent || "";
  const run = readRun(JSON.parse(trace));
  showHeading(run.about);
  const player = new Player(run, () => {
    const moment = momentAt(run, player.time);
    showControls(player);
    showExplanation(moment, [remarkOnCode(run, moment), remarkOnRegions(run, moment)]);
    showLoaders(run, moment, chosen.loader);
    showNMethods(run, moment, chosen.nmethod);
    showSafepoint(run, moment);
    for (const view of views) view(moment);
    timeline(player.time, player.from, player.to);
  });
  /** @param {number} time */
  const seek = (time) => player.seek(time);
  const timeline = createTimeline(run, { seek, zoom: (from, to) => player.zoom(from, to) });
  const chosen = createLists(run, seek);
  const views = [
    createPhaseRow(run, seek),
    createObjectView(run),
    createRegionMap(run),
    createPauseChart(run.about.pauses),
  ];
  connectControls(player, trace);
  seek(timeInAddress(openingTime(run)));
}

main();
