// What the class libraries of JDK 17, 21 and 25 want done differently.
//
// Invariant: only this folder and known_list.h ask for the JDK's version.
#pragma once

#include "vm/jdk/entry.h"
#include "vm/runtime/frames/stack_walk.h"
#include "vm/runtime/options/options.h"

static inline bool jdk_is_since(unsigned version) { return options.jdk_version >= version; }

jint jni_newest_version(void);
// Fills the slots that later JDKs have added to the JNI table, whichever jni.h this is built with.
enum { JNI_TABLE_SLOTS = 236 };
void jni_install_later_functions(void **slots);

// Asks the class library, which knows the libraries that each loader has loaded. Zero if none has the function.
uintptr_t library_find_native(JavaThread *thread, const Method *method, Ref function_name);

jint management_interface_version(void);
enum { MANAGEMENT_SLOTS = 41 };
void management_table_rearrange(void **slots); // From the order of JDK 17 to that of this one.

// StackWalker's description of a frame: an element of its buffer.
void frame_info_fill(JavaThread *thread, Handle buffer, int32_t index, JavaFrame frame, bool wants_class_only);
JavaFrame frame_info_read(Ref info);
// What the library wants to be told of a batch of frames, which fills its buffer from `start` to `end`.
static inline jint batch_result(jint start, jint end) { return jdk_is_since(25) ? end - start : end; }
static inline jint first_batch_size(jint room, jint start, jint end) { return jdk_is_since(25) ? end - start : room; }
// And the index before which the batch must end.
static inline jint batch_limit(jint room, jint start) { return jdk_is_since(25) ? room : start + room; }
