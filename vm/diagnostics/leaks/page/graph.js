// An entry's holders as a graph: roots on the left, the loader on the right. Paths share boxes as far as they agree.

/**
 * @typedef {{kind: string, via: string, target: string, repeats: number, cut: boolean}} Step
 * @typedef {{cause: string | null, advice: string | null, edges: number, steps: Step[]}} Path
 * @typedef {{step: Step, path: Path, column: number, row: number, parent: Box | null, children: Map<string, Box>}} Box
 */

const BOX_WIDTH = 220,
  BOX_HEIGHT = 38,
  COLUMN_WIDTH = 262,
  ROW_HEIGHT = 48,
  BOX_CHARS = 29,
  MOST_COLUMNS = 4;

/**
 * @param {Element} parent
 * @param {string} name
 * @param {Record<string, string | number>} attributes
 * @param {string} [text]
 */
function draw(parent, name, attributes, text) {
  const element = parent.appendChild(document.createElementNS("http://www.w3.org/2000/svg", name));
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, String(value));
  if (text) element.textContent = text;
  return element;
}

/**
 * Without packages; what is still too long keeps its end.
 * @param {string} name
 */
function shortName(name) {
  const letters = [...name.replace(/\b([a-z_]\w*\.)+(?=[A-Z])/g, "")];
  return letters.length > BOX_CHARS ? "…" + letters.slice(1 - BOX_CHARS).join("") : letters.join("");
}

/**
 * As far as the cut. Of a long path, the start and the last few.
 * @param {Path} path
 */
function drawnSteps(path) {
  const steps = path.steps.slice(0, path.steps.findIndex((step) => step.cut) + 1);
  if (steps.length <= MOST_COLUMNS) return steps;
  const passed = steps.slice(1, 2 - MOST_COLUMNS),
    target = passed[passed.length - 1].target;
  const via = `${passed.reduce((sum, step) => sum + step.repeats, 0)} steps`;
  return [steps[0], { kind: "omitted", via, target, repeats: 1, cut: false }, ...steps.slice(2 - MOST_COLUMNS)];
}

/** @param {Path[]} paths @returns {Box[]} */
function layOut(paths) {
  /** @type {Map<string, Box>} */
  const roots = new Map();
  for (const path of paths) {
    /** @type {Box | null} */
    let parent = null;
    for (const [column, step] of drawnSteps(path).entries()) {
      /** @type {Map<string, Box>} */
      const siblings = parent ? parent.children : roots;
      const key = JSON.stringify([step, step.cut && paths.indexOf(path)]);
      parent = siblings.get(key) || { step, path, column, row: 0, parent, children: new Map() };
      siblings.set(key, parent);
    }
  }
  /** @type {Box[]} */
  const boxes = [];
  let row = 0;
  /** @param {Box} box */
  const place = (box) => {
    boxes.push(Object.assign(box, { row }));
    if (!box.children.size) row++;
    box.children.forEach(place);
  };
  roots.forEach(place);
  return boxes;
}

/** @param {Element} svg @param {{column: number, row: number}} place @param {string[]} lines @param {string} kind */
function drawBox(svg, place, lines, kind) {
  const group = draw(svg, "g", {
    class: kind,
    transform: `translate(${place.column * COLUMN_WIDTH + 1} ${place.row * ROW_HEIGHT + 1})`,
  });
  draw(group, "title", {}, lines.join("\n"));
  draw(group, "rect", { width: BOX_WIDTH, height: BOX_HEIGHT, rx: 4 });
  lines.forEach((line, index) => draw(group, "text", { x: 6, y: 15 + 16 * index }, shortName(line)));
  return group;
}

/** @param {Element} svg @param {Box} from @param {{column: number, row: number}} to @param {boolean} isCut */
function drawEdge(svg, from, to, isCut) {
  const x = from.column * COLUMN_WIDTH + BOX_WIDTH,
    y = from.row * ROW_HEIGHT + BOX_HEIGHT / 2;
  const endX = to.column * COLUMN_WIDTH,
    endY = to.row * ROW_HEIGHT + BOX_HEIGHT / 2;
  draw(svg, "path", { class: isCut ? "cut" : "", d: `M${x} ${y}H${endX - 8}V${endY}H${endX}` });
  if (isCut) draw(svg, "text", { class: "cut", x: x + 5, y: y - 5 }, "CUT");
}

/**
 * @param {Element} parent
 * @param {Path[]} paths
 * @param {string[]} loaderLines
 * @param {(path: Path) => void} choose
 */
export function drawHolders(parent, paths, loaderLines, choose) {
  const boxes = layOut(paths);
  const loader = { column: Math.max(...boxes.map((box) => box.column)) + 1, row: 0 };
  const rowCount = boxes[boxes.length - 1].row + 1;
  const size = { width: loader.column * COLUMN_WIDTH + BOX_WIDTH + 2, height: rowCount * ROW_HEIGHT };
  const svg = draw(parent, "svg", { ...size, "aria-label": "The holders, from their roots to the loader" });
  for (const box of boxes) {
    if (box.parent) drawEdge(svg, box.parent, box, false);
    if (box.step.cut) drawEdge(svg, box, loader, true);
    const group = drawBox(svg, box, [box.step.via || box.step.kind, box.step.target], box.parent ? "" : "root");
    group.setAttribute("role", "link");
    group.addEventListener("click", () => choose(box.path));
  }
  drawBox(svg, loader, loaderLines, "loader");
}
