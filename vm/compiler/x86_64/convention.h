// How compiled code calls, and is called.
//
// Arguments travel as the interpreter lays them out: slot n of the callee's locals, of any type, is in
// argument_register(n), or from the eighth on in the caller's frame. A long or a double leaves the slot after it
// unused. The result is in RAX. The upper half of an int or a float is undefined; narrower types are widened to an int.
// So crossing between the interpreter and compiled code never reads a descriptor. A Java call keeps no register.
//
//     sp[frame_bytes / 8 + 1 + n]   what the caller has at its own sp[n]; the callee may change its stack arguments
//     sp[frame_bytes / 8]           the return address
//     ...                           spills
//     sp[1], sp[2] ...              outgoing slots 8, 9 ...
//     sp[0]                         reserved: the true return address of this frame's call, once that is patched
//
// Invariant: THREAD never changes. Between prologue and epilogue RSP is fixed at every site, and a multiple of 16.
#pragma once

#include "classloading/class.h"
#include "classloading/parts/member.h"
#include "vm/compiler/x86_64/assembler.h"
#include "vm/runtime/threads/thread.h"

#define THREAD R15
#define THREAD_FIELD(field) mem(THREAD, (int32_t)offsetof(JavaThread, field))
#define STUB_OPERAND(n) THREAD_FIELD(stub_operands[n])

enum { REGISTER_ARGUMENT_COUNT = 8 };

static inline Register argument_register(unsigned slot) {
    static const Register registers[REGISTER_ARGUMENT_COUNT] = {RDI, RSI, RDX, RCX, R8, R9, RBX, RBP};
    return registers[slot];
}
// Indexes of frame words, as stack maps and Locations give them.
static inline int outgoing_argument_word(unsigned slot) { return 1 + (int)slot - REGISTER_ARGUMENT_COUNT; }
static inline int incoming_argument_word(unsigned slot, unsigned frame_bytes) {
    return (int)frame_bytes / 8 + 1 + outgoing_argument_word(slot);
}
// Where a SITE_POLL or a SITE_TRAP finds a register: the low 64 bits of an XMM one.
enum { SAVE_AREA_WORDS = NO_REGISTER + 1 }; // With the return address, it keeps the stack aligned.
static inline int saved_register_word(Register which) { return -2 - (int)which; }

// OSR code takes two arguments: the interpreter's locals, as Values, and what a synchronized method has locked. It
// reads the locals before its first site, and returns the method's result.
//
// A landing pad is entered with the exception in RAX and the index of the Catch in EDX.

// The nmethod's data, which the code reaches RIP-relative.
enum { AREA_NMETHOD = 1, AREA_OOPS, AREA_INLINE_CACHES, AREA_COUNT };
// A slot that needs no barrier: load its 32 bits, and shift them left by gc_slot_shift.
static inline Operand embedded_oop(uint32_t index) { return external(AREA_OOPS, (int64_t)index * SLOT_BYTES); }

static inline Operand class_with_id(Register id) {
    return mem_indexed(NO_REGISTER, id, 3, (int32_t)(intptr_t)classes_by_id);
}

enum { NULL_PAGE_BYTES = 4096 }; // An access at a smaller offset from null is sure to fault.

// Sets the zero flag unless what the slot holds is in the collection set. Changes R11.
void emit_collection_set_test(Assembler *code, Operand slot);

// Goes with each poll: see support/work.h.
void emit_work_reset(Assembler *code);

// Whether the code makes Java calls decides what the prologue checks. OSR code is checked by its caller.
typedef enum { ENTRY_LEAF, ENTRY_CALLING, ENTRY_OSR } EntryKind;

// The entry barrier; for ENTRY_CALLING a poll and the stack check; then the frame, whose size is an odd multiple of 8.
// It ends with `sub rsp, frame_bytes`, changes only RAX, and is no site. Emit the slow path anywhere out of line.
void emit_prologue(Assembler *code, EntryKind kind, bool is_twinned, uint32_t frame_bytes, Label *slow_path);
void emit_prologue_slow_path(Assembler *code, Label *slow_path);
// The epilogue is `add rsp, frame_bytes; ret`.

// Each ends with the call, a SITE_CALL, and expects the arguments in place. A receiver is not null. A recursive call
// may go straight to the code's own first byte.
void emit_direct_call(Assembler *code, const Method *method); // Native and interpreted ones too.
void emit_method_call(Assembler *code);                       // Of the Method in RAX.
void emit_cached_call(Assembler *code, uint32_t inline_cache);
// For invokevirtual where the profile is megamorphic. `role` is that of the code around it.
void emit_vtable_call(Assembler *code, const Method *resolved, MarkKind role);
// Calls C as if it were a Java method. It may reach a safepoint and throw; `arguments` are no roots, and are only those
// that came in registers: call_argument() finds any.
typedef Value RuntimeFunction(JavaThread *thread, const Value *arguments);
void emit_runtime_call(Assembler *code, RuntimeFunction *function);

// Finds the row of an interface in the itable of a class, and leaves `row` just past it, with the zero flag set. It
// changes `end`, which may be the register of the class. A `known_interface` is put into `interface`.
void emit_itable_search(Assembler *code, Register class, Register interface, const Class *known_interface, Register row,
                        Register end, Label *missing);

// Any C function that reaches no safepoint may be called by the System V rules, with no site.

typedef enum {
    // A SITE_CALL that never returns. The exception, not null, is argument 0.
    STUB_THROW,
    // Jump here with the frame popped and the exception in RAX, to throw it at the caller.
    STUB_UNWIND,

    // A SITE_TRAP.
    STUB_TRAP,

    // The rest keep every register but the flags. They take STUB_OPERAND(0) and (1), and answer in STUB_OPERAND(0).

    // Each is a SITE_POLL. An allocation that fails deoptimizes the frame, and the interpreter tries it again.
    STUB_POLL,          // Call it if the 32 bits of gc.mutator.poll are not zero.
    STUB_NEW_INSTANCE,  // Class * -> the object.
    STUB_NEW_ARRAY,     // The array's Class *, and a 32-bit length that may be negative -> the array.
    STUB_MONITOR_ENTER, // The object, not null. Its scope must resume after the locking.

    // These are no sites.
    STUB_MONITOR_EXIT, // The object -> 1, or 0 if its lock was not held.
    STUB_IS_SUBTYPE,   // Two Class *, subtype first -> 1 or 0.
    // Nor are these. Their first operand is a Slot *, and comes in R11, which they change.
    STUB_LOAD_BARRIER,    // Heals it.
    STUB_LOG_OVERWRITTEN, // The whole marking barrier, for when BARRIER_MARKING is set.
    STUB_REMEMBER,        // It is in an old object, and has been given a reference that may move.
    STUB_LOAD_WEAK,       // And a 32-bit WeakMode -> an address.

    // For the functions above, and for the runtime.
    STUB_ENTRY_BARRIER,
    STUB_IDLE_CODE,
    STUB_REPLACED,
    STUB_RUNTIME_CALL,
    STUB_TO_INTERPRETER,
    STUB_FROM_INTERPRETER,
    STUB_TO_NATIVE,
    STUB_RESUME,
    STUB_RESUME_AT_CALL,
    STUB_RESUME_AT_POLL,
    STUB_METHOD_HANDLE,
    STUB_CACHE_MISS,
    STUB_FAILED_SELECTION,
    STUB_VTABLE_DISPATCH,
    STUB_ITABLE_DISPATCH,
    STUB_DEOPTIMIZE,
    STUB_COUNT,
} Stub;

EXTERN const uint8_t *stub_addresses[STUB_COUNT];
static inline Operand stub(Stub which) { return absolute(stub_addresses[which]); }
void stubs_generate(void);
