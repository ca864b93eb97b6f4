// The last resort: sliding every live object towards the bottom of the heap, which needs no free region.
//
// Invariant: new addresses come from a table beside the heap (as in Kermany and Petrank's Compressor), so headers stay
// whole. No object moves up, and none leaves a pinned region.
#pragma once

// With the world stopped, marking done, and everything weak and dead cleared.
void compact_heap(void);
