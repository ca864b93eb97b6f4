// Finding things in lists that are in the order of their starts.

/** How many have started by the time.
 * @param {{start: number}[]} list @param {number} time */
export function countUpTo(list, time) {
  let low = 0;
  for (let high = list.length; low < high;) {
    const middle = (low + high) >> 1;
    if (list[middle].start <= time) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** @template {{start: number}} T @param {T[]} list @param {number} time @returns {T | undefined} */
export const latest = (list, time) => list[countUpTo(list, time) - 1];

/** Those that start after `from` and by `to`.
 * @template {{start: number}} T @param {T[]} list @param {number} from @param {number} to */
export const between = (list, from, to) => list.slice(countUpTo(list, from), countUpTo(list, to));

/** For spans that do not overlap each other.
 * @template {{start: number, end: number}} T @param {T[]} list @param {number} from @param {number} to */
export const overlapping = (list, from, to) =>
  list.slice(Math.max(countUpTo(list, from) - 1, 0), countUpTo(list, to)).filter((span) => span.end >= from);
