// Who may use a class or a member (JVMS 5.4.4).
//
// Invariant: nothing here loads a class, so the caller resolves nest hosts. A reflection accessor passes every check.
// Each check fails with LOAD_ILLEGAL_ACCESS, and `error` may be NULL.
#pragma once

#include "classloading/class.h"
#include "classloading/parts/error.h"

bool access_check_class(const Class *from, const Class *to, LoadError *error);
bool access_check_supertype(const Class *class, const Class *supertype, LoadError *error); // Worded for that case.

// True if the answer for a member with these flags depends on `are_nestmates`, which may otherwise be false.
static inline bool access_depends_on_nest(const Class *from, const Class *holder, uint16_t access) {
    return access & ACC_PRIVATE && from != holder && !from->is_accessor;
}
// `named` is the class through which the reference names the member.
bool access_check_field(const Class *from, const Class *named, const Field *field, bool are_nestmates,
                        LoadError *error);
bool access_check_method(const Class *from, const Class *named, const Method *method, bool are_nestmates,
                         LoadError *error);

// The Class constant of its NestHost attribute, or 0. A hidden class has none.
unsigned class_nest_host_index(const Class *class);
// Whether `member` is in the same run-time package as `host`, whose NestMembers name it.
bool class_accepts_nest_member(const Class *host, const Class *member);

// "p.A is in unnamed module of loader 'app'"
void class_print_origin(Text *text, const Class *class);
void class_print_origin_and_parent(Text *text, const Class *class); // Adds ", parent loader 'platform'".
// "p.A and p.B are in ...", or the two origins joined by "; ", as a ClassCastException shows them in brackets.
void class_print_origins(Text *text, const Class *one, const Class *other);
