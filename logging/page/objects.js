// The objects that the program named: their colours, their copies, and where their slots point.
import { between } from "./search.js";
import {
  arrowTip,
  byId,
  fitted,
  formatAddress,
  formatCount,
  html,
  NAME_FONT,
  setText,
  showPicture,
  svg,
} from "./text.js";

const BOX = {
  width: 172,
  head: 44,
  row: 22,
  drop: 40,
  gapAcross: 50,
  gapDown: 18,
  columns: 4,
  unwrapped: 4,
  margin: 8,
};

/**
 * @typedef {{target: number, address: number, cause: string}} SlotState
 * @typedef {{name: string, address: number, copy: number, colour: string, chosen: boolean, logged: boolean,
 *   slots: Map<string, SlotState>, omitted: number}} WatchedObject
 * @typedef {{x: number, y: number}} Place
 */

/** @type {Record<string, string>} */
const COLOUR_MEANINGS = {
  white: "is white: marking has not reached it",
  grey: "turns grey: it is marked, and its slots have yet to be scanned",
  black: "turns black: its slots have been scanned",
  new: "is live without a mark, because it was made during marking",
  dead: "is dead: marking has ended, and it was still white",
};

/** @param {Map<number, WatchedObject>} objects @param {number} id */
function targetName(objects, id) {
  const target = objects.get(id);
  return target ? target.name : id === 0 ? "null" : "(unnamed)";
}

/** @param {Map<number, WatchedObject>} objects @param {WatchedObject} object @param {import("./run.js").Span} event */
function describeSlot(objects, object, { args, thread }) {
  const slot = `${object.name}.${args.field}`;
  const target = targetName(objects, args.target);
  if (args.cause === "barrier")
    return `The load barrier in thread ${thread.name} heals ${slot}: it now points at the copy of ${target}.`;
  if (args.cause === "collector")
    return args.target
      ? `The collector heals ${slot}: it now points at the moved ${target}.`
      : `The collector clears ${slot}.`;
  return args.cause === "store" ? `The program has set ${slot} to ${target}.` : `${slot} is ${target}.`;
}

/** Applies an event, and says what it means.
 * @param {Map<number, WatchedObject>} objects @param {import("./run.js").Span} event */
function applyEvent(objects, event) {
  const { id, name, address, colour, field, omitted } = event.args;
  if (event.name === "Watched")
    objects.set(id, { name, address, copy: 0, colour: "", chosen: false, logged: false, slots: new Map(), omitted });
  const object = objects.get(id);
  if (!object) return "";
  switch (event.name) {
    case "Colour":
      object.colour = colour;
      return `${object.name} ${COLOUR_MEANINGS[colour]}.`;
    case "Logged":
      object.logged = true;
      return `${object.name} is in a marking buffer: a stack held it, or a reference to it was overwritten.`;
    case "Drained":
      object.logged = false;
      return `The marking buffer is emptied, which marks ${object.name} if it was white.`;
    case "Chosen":
      object.chosen = true;
      return `${object.name} lies in the collection set, so it must move.`;
    case "Copied":
      object.copy = address;
      return `Thread ${event.thread.name} copies ${object.name}, and leaves a forwarding word in the original.`;
    case "Settled":
      Object.assign(object, { address, copy: 0, chosen: false });
      return `Nothing points at the original any more: ${object.name} is at ${formatAddress(address)} alone.`;
    case "Slot":
      object.slots.set(field, event.args);
      return describeSlot(objects, object, event);
    default:
      return `The program names a ${event.args.class}: ${object.name}.`;
  }
}

/** An object stands to the right of the first earlier one that refers to it, or else in the shortest column. It never
 * changes its place.
 * @param {import("./run.js").Span[]} events */
function placeObjects(events) {
  const slots = events.filter((event) => event.name === "Slot").map((event) => event.args);
  /** @type {Map<number, Place>} */
  const places = new Map();
  const pitch = BOX.width + BOX.gapAcross;
  const columns = Math.min(Math.max(Math.floor(byId("object-event").clientWidth / pitch + 0.2), 2), BOX.columns);
  const bottoms = Array(columns).fill(BOX.margin);
  for (const { args } of events.filter((event) => event.name === "Watched")) {
    const referrer = slots.find((slot) => slot.target === args.id && slot.id < args.id);
    const from = referrer && places.get(referrer.id);
    const column = from
      ? (Math.floor(from.x / pitch) + 1) % columns
      : places.size < BOX.unwrapped
        ? 0
        : bottoms.indexOf(Math.min(...bottoms));
    const slotCount = new Set(slots.filter((slot) => slot.id === args.id).map((slot) => slot.field)).size;
    places.set(args.id, { x: BOX.margin + column * pitch, y: bottoms[column] });
    bottoms[column] += BOX.drop + BOX.head + (slotCount + Math.min(args.omitted, 1)) * BOX.row + BOX.gapDown;
  }
  return { places, width: columns * pitch - BOX.margin, height: Math.max(...bottoms) - BOX.gapDown + BOX.margin };
}

/** Where the box is: below the forwarding word once there is a copy.
 * @param {WatchedObject} object @param {Place} place */
const boxTop = (object, place) => place.y + (object.copy ? BOX.drop : 0);

/** @param {Map<number, WatchedObject>} objects @param {WatchedObject} object @param {Place} place */
function drawObject(objects, object, place) {
  const { width, head, row } = BOX;
  const height = head + (object.slots.size + Math.min(object.omitted, 1)) * row;
  const box = svg(
    "g",
    { class: object.colour, transform: `translate(${place.x} ${boxTop(object, place)})` },
    svg("title", {}, object.name),
  );
  if (object.chosen && !object.copy)
    box.append(svg("rect", { class: "chosen", x: -3, y: -3, width: width + 6, height: height + 6 }));
  box.append(
    svg("rect", { width, height }),
    svg("rect", { class: "head", width, height: head }),
    svg("text", { class: "name on-head", x: 7, y: 19 }, fitted(object.name, width - 62, NAME_FONT)),
    svg("text", { class: "end on-head", x: width - 7, y: 19 }, object.colour),
    svg("text", { class: "on-head", x: 7, y: 37 }, formatAddress(object.copy || object.address)),
    svg("text", { class: "end on-head", x: width - 7, y: 37 }, object.copy ? "copy" : object.chosen ? "to move" : ""),
    ...[...object.slots].map(([field, slot], index) =>
      svg(
        "text",
        { x: 7, y: head + index * row + 16 },
        fitted(`${fitted(field, width / 2)}: ${targetName(objects, slot.target)}`, width - 14),
        svg("title", {}, `${field}: ${targetName(objects, slot.target)}`),
      ),
    ),
    svg(
      "text",
      { class: "quiet", x: 7, y: height - 6 },
      object.omitted ? `and ${formatCount(object.omitted)} more` : "",
    ),
  );
  if (!object.copy) return [box];
  return [
    svg("rect", { class: "forwarding", x: place.x, y: place.y, width, height: 26 }),
    svg("text", { x: place.x + 7, y: place.y + 18 }, `${formatAddress(object.address)} forwards`),
    svg("path", { d: `M${place.x + width / 2} ${place.y + 26}v${BOX.drop - 27}m-5 -7l5 7l5 -7` }),
    box,
  ];
}

/** @param {Place} from @param {SlotState} slot @param {WatchedObject} target @param {Place} place */
function drawPointer(from, slot, target, place) {
  const isHealed = slot.address === target.copy;
  const isStale = target.colour === "dead" || (target.copy !== 0 && !isHealed);
  const direction = place.x > from.x ? 1 : -1;
  const x = direction > 0 ? place.x - 3 : place.x + BOX.width + 3;
  const y = place.y + (isHealed ? BOX.drop + 20 : 13);
  const bend = `C${from.x + 36} ${from.y} ${x - 44 * direction} ${y} ${x - 9 * direction} ${y}`;
  return [
    svg("path", { class: isStale ? "stale" : isHealed ? "healed" : "", d: `M${from.x} ${from.y}${bend}` }),
    arrowTip(x, y, direction),
  ];
}

/** @param {Map<number, WatchedObject>} objects @param {Map<number, Place>} places */
function drawObjects(objects, places) {
  /** @param {number} id */
  const placeOf = (id) => /** @type {Place} */ (places.get(id));
  const boxes = [...objects].flatMap(([id, object]) => drawObject(objects, object, placeOf(id)));
  const pointers = [...objects].flatMap(([id, object]) =>
    [...object.slots.values()].flatMap((slot, index) => {
      const target = objects.get(slot.target);
      const from = {
        x: placeOf(id).x + BOX.width,
        y: boxTop(object, placeOf(id)) + BOX.head + (index + 0.5) * BOX.row,
      };
      return target && object.colour !== "dead" ? drawPointer(from, slot, target, placeOf(slot.target)) : [];
    }),
  );
  return [...boxes, ...pointers];
}

/** @param {import("./run.js").Run} run */
export function createObjectView(run) {
  byId("objects-card").hidden = run.objects.length === 0;
  const { places, width, height } = placeObjects(run.objects);
  let shownCount = -1;
  /** @param {import("./moment.js").Moment} moment */
  return ({ time }) => {
    const events = between(run.objects, -1, time);
    if (run.objects.length === 0 || events.length === shownCount) return;
    shownCount = events.length;
    /** @type {Map<number, WatchedObject>} */
    const objects = new Map();
    const sentence = events.map((event) => applyEvent(objects, event)).pop() || "";
    const last = events[events.length - 1];
    const note = last && last.name === "Note" ? html("b", {}, last.args.text) : undefined;
    byId("object-event").replaceChildren(note || sentence || "The program has named no object yet.");
    const logged = [...objects.values()].filter((object) => object.logged).map((object) => object.name);
    setText("buffer", `In the marking buffers: ${logged.join(", ") || "none of these"}`);
    const description = [...objects.values()].map((object) => `${object.name} ${object.colour}`).join(", ");
    showPicture("objects", width, height, description, drawObjects(objects, places));
  };
}
