// What each phase does, what holds during it, and where to read it. The keys are those of logging/phase_list.h.

/**
 * @typedef {{title?: string, family: string, source: string, does: string, holds: string}} Explanation
 */

/** @type {Record<string, {name: string, fill: string, label: string}>} */
export const FAMILIES = {
  pause: { name: "pause", fill: "ink", label: "paper" },
  marking: { name: "marking", fill: "blue", label: "paper" },
  unloading: { name: "clearing, unloading", fill: "pink", label: "ink" },
  copying: { name: "copying", fill: "orange", label: "ink" },
  updating: { name: "updating", fill: "green", label: "paper" },
  other: { name: "other", fill: "garbage", label: "ink" },
};

/** @type {Record<string, Explanation>} */
export const EXPLANATIONS = {
  RESET: {
    family: "other",
    source: "gc/heap/marks.c",
    does: "The collector wipes the marks of the last cycle while the program runs on.",
    holds: "Every object has one address, and every reference names it.",
  },
  INIT_MARK_GROSS: {
    family: "pause",
    source: "gc/cycle.c",
    does: "All threads stop just long enough for the marking barrier to be turned on. Nothing is scanned yet.",
    holds: "What is reachable at this instant, the snapshot, will survive the cycle, as will all that is made later.",
  },
  MARK_ROOTS: {
    family: "marking",
    source: "gc/thread.c",
    does: "Each thread marks what its own stack refers to. The collector does that for those that are blocked. A young cycle adds the remembered slots of old objects.",
    holds: "No thread runs Java code until its stack has been marked.",
  },
  MARK: {
    family: "marking",
    source: "gc/mark/marking.c",
    does: "The collector follows references from the roots, counting each region's live bytes. Then it picks regions with much garbage as the collection set.",
    holds: "A reference that the program overwrites goes into a marking buffer, so no part of the snapshot can hide.",
  },
  FINAL_MARK_GROSS: {
    family: "pause",
    source: "gc/cycle.c",
    does: "All threads stop and their marking buffers are emptied. If little is left to mark, marking ends, the load barrier goes on and compiled code is armed.",
    holds: "Once marking has ended, an object that it traced and did not mark is dead.",
  },
  THREAD_ROOTS: {
    family: "copying",
    source: "gc/thread.c",
    does: "Objects of the collection set that a stack refers to are copied, and the stack is pointed at the copies.",
    holds: "A running thread never holds the old address of an object in the collection set.",
  },
  WEAK_REFERENCES: {
    family: "unloading",
    source: "gc/mark/references.c",
    does: "Soft, weak and phantom references whose referents are dead are cleared, to be queued for the program.",
    holds: "A weak load reads a dead object as null even before it is cleared, so nothing comes back to life.",
  },
  WEAK_ROOTS: {
    family: "unloading",
    source: "gc/mark/handles.c",
    does: "The VM's own weak handles, such as those of interned strings, are cleared or healed.",
    holds: "A weak load reads a dead object as null even before it is cleared, so nothing comes back to life.",
  },
  CLASS_UNLOADING: {
    family: "unloading",
    source: "vm/runtime/classes/unloading.c",
    does: "Dead loaders, their classes and their code are unlinked, and after a rendezvous they are freed.",
    holds: "Nothing is freed while a thread could still be reading it.",
  },
  UNLINK_DICTIONARY: {
    family: "unloading",
    source: "classloading/unloading.c",
    does: "Loaders that marking did not reach are taken out of the graph, so that no lookup finds their classes.",
    holds: "A loader lives while an instance, a frame, a child loader or a dependency leads to it.",
  },
  UNLINK_CLASS_LINKS: {
    family: "unloading",
    source: "classloading/link/hierarchy.c",
    does: "Dead classes are dropped from the lists of subclasses and from the profiles of call sites.",
    holds: "These links are weak: none of them keeps a class loaded.",
  },
  UNLINK_CODE_ROOTS: {
    family: "unloading",
    source: "codecache/unloading.c",
    does: "Each nmethod that is still armed has its embedded references healed, or is invalidated if one of them is dead.",
    holds: "No thread runs an armed nmethod: the entry barrier makes it do the healing first.",
  },
  RENDEZVOUS: {
    family: "unloading",
    source: "support/mutator_operations.c",
    does: "The collector waits until each thread has passed a poll. No thread waits for another.",
    holds: "Afterwards, no thread holds a pointer to anything that was unlinked.",
  },
  PURGE_CODE_ROOTS: {
    family: "unloading",
    source: "codecache/sweeper.c",
    does: "Invalid nmethods that no frame is in are freed.",
    holds: "Code is freed before classes, because it points into their memory.",
  },
  PURGE_CLDG: {
    family: "unloading",
    source: "classloading/cld.c",
    does: "All the metadata of each unlinked loader is freed in one piece.",
    holds: "A class id is used again only after all that named it has been cleaned.",
  },
  PURGE_EXCEPTION_CACHES: {
    family: "unloading",
    source: "codecache/exception_cache.c",
    does: "The entries of exception caches that were unlinked are freed.",
    holds: "Nothing is freed while a thread could still be reading it.",
  },
  HEAL_CODE: {
    family: "unloading",
    source: "codecache/unloading.c",
    does: "A young cycle heals the nmethods that it has armed: those that embed an object that may move.",
    holds: "No thread runs an armed nmethod: the entry barrier makes it do the healing first.",
  },
  CLEANUP: {
    family: "other",
    source: "gc/evacuate/collection_set.c",
    does: "Regions are freed whole: after unloading, those with nothing live; after updating, the collection set.",
    holds: "No live object refers into a region that is freed.",
  },
  STRONG_ROOTS: {
    family: "copying",
    source: "gc/mark/handle_area.c",
    does: "What the handles of the VM and of live loaders refer to is copied, and the handles are healed.",
    holds: "Every load passes the barrier, so nobody sees an old address.",
  },
  EVACUATION: {
    family: "copying",
    source: "gc/evacuate/evacuation.c",
    does: "The live objects of the collection set are copied to new regions. A thread that loads one first copies it itself.",
    holds: "One compare-and-swap on the original's header picks the one true copy, and the program uses only that.",
  },
  UPDATE_REFERENCES: {
    family: "updating",
    source: "gc/evacuate/updating.c",
    does: "The collector heals each slot that still points into the collection set. It looks at the survivors and the remembered slots, not at the whole heap.",
    holds: "A slot that has been healed never holds an old address again.",
  },
  TENURE_GROSS: {
    family: "pause",
    source: "gc/cycle.c",
    does: "Most young objects have been surviving, so all of them are declared old where they stand, without a look.",
    holds: "Afterwards no object is young, so no slot needs remembering.",
  },
  FULL_GROSS: {
    family: "pause",
    source: "gc/evacuate/compaction.c",
    does: "The last resort when memory has run out: with all threads stopped, the heap is marked and slid together.",
    holds: "It needs no free region. It is the only pause that grows with the heap.",
  },

  // The times that are in no phase.
  IDLE: {
    title: "The program runs alone",
    family: "other",
    source: "gc/allocation.c",
    does: "Each thread allocates from a buffer of its own. A cycle starts when the heap has grown enough, or on request.",
    holds: "Every object has one address, and every reference names it.",
  },
  SAFEPOINT: {
    title: "Safepoint",
    family: "pause",
    source: "vm/runtime/cleanup.c",
    does: "All threads stop, for something other than the collector. Five cleanup tasks run first, as at every safepoint.",
    holds: "Each task has a fixed budget; what is left waits for the next safepoint.",
  },
  LEFT_OUT: {
    title: "A cycle that was left out",
    family: "other",
    source: "logging/recording/stream.c",
    does: "Cycles ran in this stretch of time, but the recording has dropped them to stay small. It does not say what was going on at this moment.",
    holds: "The totals and the pause distribution count every cycle.",
  },
  UNRECORDED: {
    title: "Nothing was recorded",
    family: "other",
    source: "logging/recording/recorder.c",
    does: "The recording does not cover this moment.",
    holds: "A recording is kept in memory from its start, and is written when it is saved or the VM ends.",
  },
  THINNED: {
    title: "A cycle without detail",
    family: "other",
    source: "logging/recording/stream.c",
    does: "The phases of this cycle are not in the recording. A step leads to the next cycle that has them.",
    holds: "The totals and the pause distribution count every cycle.",
  },
};

/** The name that -Xlog:gc+stats has for it. A step of class unloading says which half it belongs to.
 * @param {import("./run.js").Span} phase */
export function phaseName({ name, args }) {
  const half = args.phase.startsWith("UNLINK_") ? "Unlink: " : args.phase.startsWith("PURGE_") ? "Purge: " : "";
  return half + name.replace(/^Concurrent | \(G\)$/g, "");
}
