// Library methods that the interpreter or the compiler treats specially. Method.intrinsic is set as a boot class is
// defined. A NULL descriptor matches any. The methods of one class stand together.
#pragma once

#include "classloading/class.h"

// clang-format off
#define EACH_INTRINSIC(X) \
    X(INVOKE_BASIC,      "java/lang/invoke/MethodHandle", "invokeBasic", NULL) \
    X(LINK_TO_VIRTUAL,   "java/lang/invoke/MethodHandle", "linkToVirtual", NULL) \
    X(LINK_TO_STATIC,    "java/lang/invoke/MethodHandle", "linkToStatic", NULL) \
    X(LINK_TO_SPECIAL,   "java/lang/invoke/MethodHandle", "linkToSpecial", NULL) \
    X(LINK_TO_INTERFACE, "java/lang/invoke/MethodHandle", "linkToInterface", NULL) \
    X(EXECUTE_PRIVILEGED, "java/security/AccessController", "executePrivileged", NULL) \
    X(REACHABILITY_FENCE, "java/lang/ref/Reference", "reachabilityFence", NULL)
// clang-format on

typedef enum {
    NO_INTRINSIC,
#define X(identifier, class_name, name, descriptor) INTRINSIC_##identifier,
    EACH_INTRINSIC(X)
#undef X
        INTRINSIC_COUNT
} Intrinsic;

void intrinsics_mark(Class *boot_class);
