// Turning symbolic references into classes, members and objects (JVMS 5.4.3).
//
// Invariant: a constant is resolved at most once: the first result to be stored wins a race, and a LinkageError is
// remembered and thrown again. What a class has resolved lives as long as the class does.
//
// Functions that take a thread may call Java, and return NULL or false with an exception pending. The `resolved_`
// queries only look: any thread may ask, and NULL or false means not yet, or never. Nothing here initializes the class
// that it finds.
#pragma once

#include "classloading/class.h"
#include "classloading/parts/bytecodes.h"
#include "classloading/parts/error.h"
#include "vm/runtime/library/intrinsics.h"
#include "vm/runtime/library/known.h"

// Constants, by their index in the pool of `from`, which may be a version: see method_source().

Class *resolve_class(JavaThread *thread, Class *from, unsigned index);
Class *resolved_class(const Class *from, unsigned index);
// What ldc pushes for any constant but a number, in a slot of a CLD's handles that never changes. The slot of a
// dynamic constant may hold null, and holds a box if its type is primitive.
Slot *resolve_object(JavaThread *thread, Class *from, unsigned index);
Slot *resolved_object(const Class *from, unsigned index);

// Instructions, by their bci in `method`, with all the linking checks of JVMS 6.5.

Field *resolve_field_at(JavaThread *thread, Method *method, unsigned bci);
Field *resolved_field_at(const Method *method, unsigned bci);

typedef enum {
    DISPATCH_STATIC, // Calls `method`. After invokestatic, its class must be initialized first.
    DISPATCH_DIRECT, // Calls `method` if the first argument is not null.
    DISPATCH_VTABLE, // Selects by method->table_index. See select_method().
    DISPATCH_ITABLE, // The same, in the row of method->holder.
} Dispatch;

// What the class library has linked an invokedynamic or a signature polymorphic call to.
typedef struct {
    Method *method;
    Slot *appendix;
} Adapter;

typedef struct {
    Method *method; // Its descriptor, and not the instruction's, says what the arguments are.
    Dispatch dispatch;
    Slot *appendix;         // If not NULL, what it holds is pushed as one more argument.
    Class *named;           // The class in the reference. NULL for invokedynamic.
    Class *receiver_bound;  // If not NULL, the receiver must be tested against it: see throw_bad_receiver().
    const Adapter *adapter; // Where `method` and `appendix` come from, or NULL.
} LinkedCall;

bool resolve_call_at(JavaThread *thread, Method *method, unsigned bci, LinkedCall *call);
bool resolved_call_at(const Method *method, unsigned bci, LinkedCall *call);

// How invokevirtual and invokeinterface reach a method.
static inline Dispatch method_dispatch(const Method *method) {
    if (method->table_index == NO_TABLE_INDEX) return DISPATCH_DIRECT;
    return class_is_interface(method->holder) ? DISPATCH_ITABLE : DISPATCH_VTABLE;
}
// What that instruction, invokevirtual or invokeinterface, runs. Throws the error of class_select_method().
Method *select_method(JavaThread *thread, const Class *receiver, Method *resolved, Opcode opcode);
// For an invokeinterface or an invokespecial whose receiver is no subtype of the bound.
void throw_bad_receiver(JavaThread *thread, Opcode opcode, const Class *receiver, const Class *bound);

// The bci of the handler for the pending exception, thrown at `bci`. The exception stays pending, though the failure
// to resolve a catch type replaces it. Reaches a safepoint only to resolve one.
enum { NO_HANDLER = -1 };
int find_exception_handler(JavaThread *thread, Method *method, unsigned bci);

// Members by name, as method handles and JNI ask for them. A NULL `from` skips access checks and loader constraints.

// Checks that the field is static, or is not, but not whether it may be written.
Field *resolve_field(JavaThread *thread, Class *from, Class *named, Symbol *name, Symbol *descriptor, bool is_static);
// As that invoke instruction would; for invokespecial, the method that it would run. For invokeBasic and linkTo* the
// result is a stand-in: a native method with that intrinsic and the erased descriptor, which is never freed. Any other
// signature polymorphic method is returned as it is declared.
Method *resolve_method(JavaThread *thread, Class *from, Class *named, Symbol *name, Symbol *descriptor, Opcode opcode);

// The instruction that does what a method handle of this kind does.
static inline Opcode opcode_of_reference_kind(ReferenceKind kind) {
    switch (kind) {
    case KIND_INVOKE_VIRTUAL: return OP_INVOKEVIRTUAL;
    case KIND_INVOKE_STATIC: return OP_INVOKESTATIC;
    case KIND_INVOKE_INTERFACE: return OP_INVOKEINTERFACE;
    default: return OP_INVOKESPECIAL;
    }
}

static inline bool method_is_stand_in(const Method *method) {
    return method->intrinsic >= INTRINSIC_INVOKE_BASIC && method->intrinsic <= INTRINSIC_LINK_TO_INTERFACE;
}
// The method that a stand-in passes these arguments on to. After linkTo* it takes all but the last.
Method *stand_in_target(JavaThread *thread, const Method *stand_in, const Value *arguments);

// A MethodType for a method descriptor of `from`. Null with an exception pending.
Ref resolve_method_type(JavaThread *thread, Class *from, const Symbol *descriptor);
// The method of a resolved MemberName.
static inline Method *member_name_method(Ref member_name) {
    Ref resolved = gc_load(ref_slot(member_name, known.MemberName_method));
    return *(Method **)ref_data(resolved, known.ResolvedMethodName_vm_method);
}

// A class whose NestHost attribute is wrong is its own host. NULL only with a VirtualMachineError pending.
Class *resolve_nest_host(JavaThread *thread, Class *class);
// Adds to a list why the class is not in the nest that it names, if that has been found.
void print_why_not_in_nest(Text *text, const Class *class);
bool are_nestmates(JavaThread *thread, Class *one, Class *other);
