// Words, numbers and elements. Whatever a recording names reaches the page as a text node, never as markup.

/** @param {number} value */
export const formatCount = (value) => value.toLocaleString("en");

/** @param {number} count @param {string} noun */
export const counted = (count, noun) => `${formatCount(count)} ${noun}${count === 1 ? "" : "s"}`;

/** @param {number} microseconds */
export function formatDuration(microseconds) {
  const [size, unit] = microseconds >= 999500 ? [1e6, "s"] : microseconds >= 999.5 ? [1e3, "ms"] : [1, "µs"];
  return `${Number((microseconds / size).toPrecision(3))} ${unit}`;
}

/** @param {number} bytes */
export function formatBytes(bytes) {
  if (bytes === 0) return "0";
  const [size, unit] = bytes >= 2 ** 30 ? [2 ** 30, "GiB"] : bytes >= 2 ** 20 ? [2 ** 20, "MiB"] : [1024, "KiB"];
  return `${Number((bytes / size).toFixed(1))} ${unit}`;
}

/** @param {number} address */
export const formatAddress = (address) => `0x${address.toString(16)}`;

/** @param {number} microseconds */
export const formatTime = (microseconds) =>
  `${(microseconds / 1e3).toLocaleString("en", { minimumFractionDigits: 3 })} ms`;

const ruler = /** @type {CanvasRenderingContext2D} */ (document.createElement("canvas").getContext("2d"));
export const PLAIN_FONT = "14px system-ui, sans-serif";
export const NAME_FONT = "bold 15px system-ui, sans-serif";

/** @param {string} text @param {string} font */
export const widthOf = (text, font) => Object.assign(ruler, { font }).measureText(text).width;

/** Names often differ only at their ends, so it is the middle that goes.
 * @param {string} text @param {number} width In pixels. @param {string} font */
export function fitted(text, width, font = PLAIN_FONT) {
  const characters = [...text];
  let shown = text;
  for (let kept = Math.min(characters.length, 80); kept > 0 && widthOf(shown, font) > width; kept--)
    shown = `${characters.slice(0, kept >> 1).join("")}…${characters.slice((kept >> 1) - kept).join("")}`;
  return shown;
}

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** Leaves the same text alone, so that a screen reader does not repeat it.
 * @param {string} id @param {string} text */
export function setText(id, text) {
  if (byId(id).textContent !== text) byId(id).textContent = text;
}

/** @typedef {Record<string, string | number>} Attributes */

/** @template {Element} T @param {T} node @param {Attributes} attributes @param {(Node | string)[]} children */
function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, String(value));
  node.append(...children);
  return node;
}

/** @param {string} tag @param {Attributes} attributes @param {(Node | string)[]} children */
export const html = (tag, attributes, ...children) => filled(document.createElement(tag), attributes, children);

/** @param {string} tag @param {Attributes} attributes @param {(Node | string)[]} children */
export const svg = (tag, attributes, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** @param {(Node | string)[]} cells */
export const tableRow = (...cells) =>
  html("tr", {}, ...cells.map((cell) => html("td", typeof cell === "string" ? { title: cell } : {}, cell)));

/** An arrowhead that points left (-1) or right (1).
 * @param {number} x @param {number} y @param {number} direction */
export const arrowTip = (x, y, direction) => svg("path", { class: "tip", d: `M${x} ${y}l${-11 * direction} -6v12z` });

/** Fills a picture, which shrinks if it is wider than its place.
 * @param {string} id @param {number} width @param {number} height @param {string} description @param {Node[]} parts */
export function showPicture(id, width, height, description, parts) {
  filled(byId(id), { viewBox: `0 0 ${width} ${height}`, "aria-label": description }, []).replaceChildren(...parts);
  byId(id).style.maxWidth = `${width * 1.1}px`;
}

const rootStyle = getComputedStyle(document.documentElement);
/** The style sheet's colours, for canvases. */
export const COLOURS = Object.fromEntries(
  ["ink", "quiet", "line", "paper", "ground", "garbage", "blue", "sky", "green", "orange", "cream", "red", "pink"].map(
    (name) => [name, rootStyle.getPropertyValue(`--${name}`).trim()],
  ),
);
