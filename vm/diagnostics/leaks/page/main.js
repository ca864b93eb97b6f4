import { drawHolders } from "./graph.js";

/**
 * @typedef {import("./graph.js").Path} Holder
 * @typedef {{name: string, count: number, bytes?: number}} Tally
 * @typedef {{name: string | null, identity: string | null, made_ms: number | null, closed_ms: number | null,
 *   new: boolean}} Deployment
 * @typedef {{count: number, loader_class: string, loader_name: string | null, covered_because: string,
 *   evidence: string, held: string, deployments: Deployment[], created_at: string[], unlisted_holders: number,
 *   retains: {objects: number, bytes: number, classes: number, metadata_bytes: number}, paths: Holder[]}} Leak
 * @typedef {{occasion: string, scope: string, complaint: string | null, uptime_ms: number, held_strongly: number,
 *   unlisted_loaders: number, passes: boolean, cuts_are_complete: boolean, new?: number, gone?: number,
 *   in_use: Tally[], largest_loaders: Tally[], largest_families: Tally[], leaks: Leak[]}} Report
 */

/** @param {string} id */
const byId = (id) => /** @type {HTMLInputElement} */ (document.getElementById(id));

/** @param {Element} parent @param {string} name @param {string} [text] @param {string} [className] */
function add(parent, name, text = "", className = "") {
  return parent.appendChild(Object.assign(document.createElement(name), { textContent: text, className }));
}

/** @param {number} bytes */
const size = (bytes) =>
  bytes < 1 << 20 ? `${(bytes / 1024).toFixed(1)} KiB` : `${(bytes / (1 << 20)).toFixed(1)} MiB`;
/** @param {number} milliseconds */
const time = (milliseconds) => `${(milliseconds / 1000).toFixed(3)} s`;

/** @param {Element} parent @param {string} title @param {string[]} lines */
function addList(parent, title, lines) {
  if (!lines.length) return;
  add(parent, "p", title);
  const list = add(parent, "ul");
  for (const line of lines) add(list, "li", line);
}

/** @param {Report} report */
function showSummary(report) {
  const summary = byId("summary");
  const verdict = report.passes ? "The check passes." : `The check fails: ${report.held_strongly} held strongly.`;
  add(summary, "p", `${verdict} ${report.complaint || ""}`, report.passes ? "" : "fails");
  add(summary, "p", `It covers ${report.scope}.`);
  if (report.new !== undefined) add(summary, "p", `Since the last report: ${report.new} new, ${report.gone} gone.`);
  if (report.held_strongly && report.cuts_are_complete) add(summary, "p", "With every cut made, nothing reaches them.");
  if (report.unlisted_loaders) add(summary, "p", `${report.unlisted_loaders} more loaders are not listed.`);
  addList(
    summary,
    "In use:",
    report.in_use.map((each) => `${each.count}: ${each.name}`),
  );
  addList(
    summary,
    "The most metadata:",
    report.largest_loaders.map((each) => `${size(each.bytes || 0)} in ${each.count} classes: ${each.name}`),
  );
  addList(
    summary,
    "The largest families of classes:",
    report.largest_families.map((each) => `${each.count} × ${each.name}`),
  );
}

/** @param {Deployment} loader */
function describe(loader) {
  const made = loader.made_ms !== null && `made at ${time(loader.made_ms)}`;
  const closed = loader.closed_ms !== null && `closed at ${time(loader.closed_ms)}`;
  return [loader.name, loader.identity, made, closed, loader.new && "new"].filter(Boolean).join(", ");
}

/** @param {Element} parent @param {Holder} path */
function addPath(parent, path) {
  const details = add(parent, "details"),
    start = path.steps[0],
    cut = path.steps.find((step) => step.cut) || start;
  const label = (/** @type {typeof start} */ step) => `${step.kind} ${step.via || step.target}`;
  const more = path.edges > 1 ? `, and ${path.edges - 1} more edges like it` : "";
  add(details, "summary", `${start === cut ? "" : label(start) + " … "}${label(cut)}${more}`);
  const list = add(details, "ol");
  for (const step of path.steps) {
    const times = step.repeats > 1 ? ` (${step.repeats} times)` : "";
    add(
      list,
      "li",
      `${step.cut ? "CUT " : ""}${step.kind} ${step.via}${times} → ${step.target}`,
      step.cut ? "cut" : "",
    );
  }
  return details;
}

/** @param {Leak} leak @param {Holder[]} paths Those that the search has left. */
function showLeak(leak, paths) {
  const article = add(byId("leaks"), "article"),
    kept = leak.retains;
  add(article, "h2", `${leak.count} × ${leak.loader_class} ${leak.loader_name || ""}`);
  add(
    article,
    "p",
    `${leak.held.endsWith("ly") ? "Held " : ""}${leak.held}; ${leak.covered_because}. Evidence: ${leak.evidence}`,
  );
  const classes = kept.classes === 1 ? "1 class" : `${kept.classes} classes`;
  const metadata = kept.metadata_bytes ? ` in ${size(kept.metadata_bytes)} of metadata` : "";
  add(article, "p", `Retains ${kept.objects} objects in ${size(kept.bytes)}, and ${classes}${metadata}.`);
  if (!leak.paths.length)
    add(
      article,
      "p",
      "It may be garbage. Otherwise an edge holds it that HotSpot's dumps lack: " +
        "a ClassValue or a cache on a Class, or a loader that has resolved one of its classes.",
    );
  const graph = add(article, "div", "", "graph");
  const details = new Map(
    paths.map((path, index) => {
      if (!index || path.advice !== paths[index - 1].advice)
        add(article, "p", path.advice || "No well-known cause.", "advice");
      return [path, addPath(article, path)];
    }),
  );
  if (paths.length)
    drawHolders(graph, paths, [leak.loader_class, leak.loader_name || ""], (path) => {
      details.get(path)?.setAttribute("open", "");
      details.get(path)?.scrollIntoView({ block: "center" });
    });
  if (leak.unlisted_holders) add(article, "p", `${leak.unlisted_holders} more holders are not listed.`);
  const unnamed = leak.count - leak.deployments.length;
  addList(
    article,
    "Loaders:",
    [...leak.deployments.map(describe), unnamed ? `and ${unnamed} more` : ""].filter(Boolean),
  );
  addList(article, "Created at:", leak.created_at);
}

/** @param {unknown} part @param {string} words @returns {boolean} */
function mentions(part, words) {
  if (typeof part === "string") return part.toLowerCase().includes(words);
  return typeof part === "object" && part !== null && Object.values(part).some((each) => mentions(each, words));
}

/** @type {Report[]} */
const reports = JSON.parse(byId("reports").textContent || "").reports;

function show() {
  const report = reports[Number(byId("which").value)],
    words = byId("search").value.trim().toLowerCase();
  byId("summary").textContent = byId("leaks").textContent = report ? "" : "No report has been written yet.";
  if (!report) return;
  showSummary(report);
  let count = 0;
  for (const leak of report.leaks) {
    const isNamed = mentions([leak.loader_class, leak.deployments, leak.created_at], words);
    const paths = leak.paths.filter((path) => isNamed || mentions(path, words));
    if (isNamed || paths.length) showLeak(leak, paths);
    count += paths.length;
  }
  byId("found").textContent = words ? `Holders that match: ${count}` : "";
}

reports.forEach((report, index) => {
  const label = report.uptime_ms ? `${report.occasion}, at ${time(report.uptime_ms)}` : report.occasion;
  byId("which").append(new Option(label, String(index), true, true));
});
byId("which").addEventListener("change", show);
byId("search").addEventListener("input", show);
show();
