// A slot's load, store and CAS with no barrier, which the VM's own code has no way to write. For mutants alone.
#pragma once

#define BARE_LOAD(slot) root_get((Root){(uintptr_t) * (volatile uint32_t *)(slot) << SLOT_SHIFT})
#define BARE_STORE(slot, value) (*(volatile uint32_t *)(slot) = (uint32_t)(ref_address(value) >> SLOT_SHIFT))
#define BARE_CAS(slot, expected, desired)                                                                \
    root_get((Root){(uintptr_t)u32_cas_acq_rel((AtomicU32 *)(slot), ref_address(expected) >> SLOT_SHIFT, \
                                               ref_address(desired) >> SLOT_SHIFT)                       \
                    << SLOT_SHIFT})
