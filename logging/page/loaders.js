// The loaders as a tree of parents, with their dependencies as arrows.
import { between, latest } from "./search.js";
import {
  arrowTip,
  counted,
  fitted,
  formatCount,
  NAME_FONT,
  PLAIN_FONT,
  setText,
  showPicture,
  svg,
  widthOf,
} from "./text.js";

const TREE = { width: 400, right: 335, row: 30, indent: 16, rows: 12 };

/** @typedef {import("./run.js").Loader} Loader */

/** The oldest loaders give the tree its trunk; after them come the one that was asked for, those with dependencies,
 * a few that never die, and then the newest.
 * @param {Loader[]} present @param {Set<number>} linked @param {number} askedId */
function chooseLoaders(present, linked, askedId) {
  const named = present.filter(
    (loader) => loader.kind !== "hidden class" || linked.has(loader.id) || loader.id === askedId,
  );
  const lasting = named
    .slice(3)
    .filter((loader) => loader.end === Infinity)
    .slice(0, TREE.rows / 3);
  const newest = [...named].reverse();
  const ranked = new Set([
    ...named.slice(0, 3),
    ...named.filter((loader) => loader.id === askedId),
    ...newest.filter((loader) => linked.has(loader.id)),
    ...lasting,
    ...newest,
  ]);
  return {
    chosen: [...ranked].slice(0, TREE.rows).sort((one, other) => one.id - other.id),
    leftOut: Math.max(ranked.size - TREE.rows, 0),
  };
}

/** @param {Loader[]} chosen */
function arrangeTree(chosen) {
  /** @type {Map<number, {loader: Loader, x: number, y: number}>} */
  const rows = new Map();
  /** @param {Loader} loader @param {number} depth */
  function add(loader, depth) {
    rows.set(loader.id, { loader, x: 2 + Math.min(depth, 6) * TREE.indent, y: (rows.size + 0.5) * TREE.row });
    for (const child of chosen) if (child.parent === loader.id) add(child, depth + 1);
  }
  for (const loader of chosen) if (!chosen.some((parent) => parent.id === loader.parent)) add(loader, 0);
  return rows;
}

/** @param {import("./run.js").Run} run @param {import("./moment.js").Moment} moment @param {number} askedId */
export function showLoaders(run, { time, lastCycle }, askedId) {
  // What a cycle has unloaded stays in the picture until the next one.
  const since = lastCycle ? lastCycle.start : 0;
  const present = [...run.loaders.values()].filter(
    (loader) => loader.start <= time && (loader.end > since || loader.id === askedId),
  );
  const ids = new Set(present.map((loader) => loader.id));
  const links = between(run.dependencies, -1, time).filter(({ args }) => ids.has(args.id) && ids.has(args.on));
  const { chosen, leftOut } = chooseLoaders(present, new Set(links.flatMap(({ args }) => [args.id, args.on])), askedId);
  const rows = arrangeTree(chosen);

  const parts = [...rows.values()].flatMap(({ loader, x, y }) => {
    const parent = rows.get(loader.parent);
    const isDead = loader.end <= time;
    const hiddenCount = present.filter(
      (other) => other.parent === loader.id && other.kind === "hidden class" && other.end > time,
    ).length;
    const name =
      loader.kind === "hidden class" ? `hidden class of ${loader.name}` : loader.name.replace(/^[\w.]+\./, "");
    const remark = isDead ? "unloaded" : hiddenCount ? `+${hiddenCount} hidden` : "";
    const node = svg(
      "g",
      { class: `${isDead ? "dead" : ""} ${loader.id === askedId ? "asked" : ""}` },
      svg("title", {}, loader.name),
      svg("rect", { x, y: y - 12, width: TREE.right - x, height: 24, rx: 5 }),
      svg(
        "text",
        { class: "name", x: x + 6, y: y + 5 },
        fitted(name, TREE.right - x - 18 - widthOf(remark, PLAIN_FONT), NAME_FONT),
      ),
      svg("text", { class: "quiet end", x: TREE.right - 6, y: y + 5 }, remark),
    );
    return parent ? [svg("path", { class: "branch", d: `M${parent.x + 7} ${parent.y + 12}V${y}H${x}` }), node] : [node];
  });
  for (const { args } of links) {
    const [from, to] = [rows.get(args.id), rows.get(args.on)];
    if (!from || !to) continue;
    const bulge = TREE.right + Math.min(36 + Math.abs(from.y - to.y) / 6, 75);
    const d = `M${TREE.right} ${from.y + 4}C${bulge} ${from.y + 4} ${bulge} ${to.y - 3} ${TREE.right + 10} ${to.y - 3}`;
    parts.push(
      svg("path", { class: "dependency", d }, svg("title", {}, `for ${args.class}`)),
      arrowTip(TREE.right + 1, to.y - 3, -1),
    );
  }
  if (leftOut)
    parts.push(
      svg("text", { class: "quiet", x: 4, y: (rows.size + 0.7) * TREE.row }, `and ${counted(leftOut, "more loader")}`),
    );
  const description = chosen.map((loader) => loader.name + (loader.end <= time ? " (unloaded)" : "")).join(", ");
  showPicture("loaders", TREE.width, (rows.size + 1) * TREE.row, description, parts);

  const sample = latest(run.loaded, time);
  const isThinned = run.about.thinned.some(({ what }) => what === "loaders");
  const liveCount = isThinned && sample ? sample.args.loaders : present.filter((loader) => loader.end > time).length;
  setText(
    "loader-count",
    `${formatCount(liveCount)} alive, with hidden classes${isThinned ? ", at the last count; not all were kept" : ""}`,
  );
}
