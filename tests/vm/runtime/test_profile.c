#include "classloading/parts/bytecodes.h"
#include "tests/codecache/host.h"
#include "vm/runtime/frames/profile.h"

#include <criterion/criterion.h>

enum { CALL_BCI = 1, CAST_BCI = 4 };

void *cld_allocate(Cld *cld, size_t size_bytes) {
    static Arena metadata;
    return arena_allocate(&metadata, size_bytes);
}

static Method *warm_method(void) {
    static const uint8_t code[] = {OP_ALOAD_0, OP_INVOKEVIRTUAL, 0, 1, OP_CHECKCAST, 0, 2, OP_ARETURN};
    Method *method = new_method(new_class());
    method->code = code;
    method->code_length = sizeof(code);
    profile_begin(method);
    return method;
}

static void record(Method *method, unsigned bci, ClassId id, int times) {
    for (int i = 0; i < times; i++) profile_record_class(method, method_cells(method)[bci].index, id);
}

static void start(void) { host_start(4 * MB, true); }
TestSuite(profile, .init = start, .timeout = 30);

Test(profile, keeps_two_classes_by_frequency_and_counts_the_rest) {
    Method *method = warm_method();
    ClassId rare = new_class()->id, common = new_class()->id;
    record(method, CALL_BCI, rare, 2);
    record(method, CALL_BCI, common, 9);
    record(method, CALL_BCI, new_class()->id, 3);
    record(method, CAST_BCI, NO_CLASS_ID, 1);

    TypeProfile call = profile_types(method, CALL_BCI), cast = profile_types(method, CAST_BCI);
    cr_assert(call.classes[0].id == common && call.classes[0].count == 9);
    cr_assert(call.classes[1].id == rare && call.classes[1].count == 2);
    cr_assert(call.other_count == 3 && !call.has_seen_null);
    cr_assert(cast.classes[0].id == NO_CLASS_ID && cast.has_seen_null);
}

Test(profile, hazard_32_forgets_each_class_in_the_cycle_in_which_it_dies) {
    Method *method = warm_method();
    Class *first = new_class(), *second = new_class();
    record(method, CALL_BCI, first->id, 5);
    record(method, CALL_BCI, second->id, 4);

    kill_class(first);
    collect();
    profiles_forget_dead_classes();
    TypeProfile types = profile_types(method, CALL_BCI);
    cr_assert(types.classes[0].id == second->id && types.classes[1].id == NO_CLASS_ID);
    cr_assert_eq(types.other_count, 5);

    kill_class(second);
    collect();
    profiles_forget_dead_classes();
    cr_assert_eq(profile_types(method, CALL_BCI).classes[0].id, NO_CLASS_ID);
}

Test(profile, a_trap_marks_one_reason_at_one_bci) {
    Method *method = warm_method();
    cr_assert_not(profile_has_trap(method, CAST_BCI, 3));
    profile_mark_trap(method, CAST_BCI, 3);
    profile_mark_trap(method, CAST_BCI, TRAP_REASON_LIMIT - 1);
    cr_assert(profile_has_trap(method, CAST_BCI, 3) && profile_has_trap(method, CAST_BCI, TRAP_REASON_LIMIT - 1));
    cr_assert_not(profile_has_trap(method, CAST_BCI, 2) || profile_has_trap(method, CALL_BCI, 3));
}
