// A slot's load, store and CAS with no barrier, which the VM's own code has no way to write. For mutants alone.
#pragma once

#define BARE_LOAD(slot) root_get((Root){(uintptr_t) * (volatile uint32_t *)(slot) << gc_slot_shift})
#define BARE_STORE(slot, value) (*(volatile uint32_t *)(slot) = (uint32_t)(ref_address(value) >> gc_slot_shift))
#define BARE_CAS(slot, expected, desired)                                                                   \
    root_get((Root){(uintptr_t)u32_cas_acq_rel((AtomicU32 *)(slot), ref_address(expected) >> gc_slot_shift, \
                                               ref_address(desired) >> gc_slot_shift)                       \
                    << gc_slot_shift})
