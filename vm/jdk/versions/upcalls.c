// Methods of the class library that the VM calls, and objects that it fills in.
#include "classloading/cld.h"
#include "vm/jdk/invoke/member_names.h"
#include "vm/jdk/reflect/reflection.h"
#include "vm/jdk/versions/versions.h"
#include "vm/runtime/frames/call.h"
#include "vm/runtime/library/known.h"
#include "vm/runtime/library_host.h"
#include "vm/runtime/objects/results.h"
#include "vm/runtime/objects/strings.h"
#include "vm/runtime/resolution/resolution.h"

void library_host_construct_main_group(JavaThread *thread, Handle group, Handle parent, Handle name) {
    enum { MAX_PRIORITY = 10 };
    Method *constructor = known.ThreadGroup_new_child;
    if (jdk_is_since(21))
        CALL(thread, constructor, handle_value(group), handle_value(parent), handle_value(name),
             int_value(MAX_PRIORITY), int_value(false));
    else
        CALL(thread, constructor, handle_value(group), NO_VALUE, handle_value(parent), handle_value(name));
}

void library_host_fill_mirror(Ref mirror, const Class *class) {
    if (!jdk_is_since(25)) return;
    FIELD(uint16_t, mirror, known.Class_modifiers) = (uint16_t)class_modifiers(class);
    FIELD(bool, mirror, known.Class_primitive) = class_is_primitive(class);
}

Value library_host_link(JavaThread *thread, Method *upcall, Value *arguments) {
    if (!jdk_is_since(21)) return call_method(thread, upcall, arguments);
    arguments[1] = arguments[0]; // The index is gone.
    return call_method(thread, upcall, arguments + 1);
}

void library_host_throw_no_such_field(JavaThread *thread, const Class *named, Symbol *name, Symbol *descriptor) {
    SCOPED_TEXT(type);
    descriptor_print_type(&type, descriptor_type_at(descriptor->text));
    if (jdk_is_since(21))
        throw_new(thread, "NoSuchFieldError", "Class %s does not have member field '%s %s'", class_java_name(named),
                  type.chars, name->text);
    else
        throw_new(thread, "NoSuchFieldError", "%s", name->text);
}

uintptr_t library_find_native(JavaThread *thread, const Method *method, Ref function_name) {
    const Class *holder = method->holder;
    if (!jdk_is_since(25))
        return CALL(thread, known.ClassLoader_findNative, ref_value(cld_loader(holder->cld)), ref_value(function_name))
            .bits;
    HANDLE_SCOPE(thread);
    Handle function = handle_new(thread, function_name);
    Ref name = string_from_text(thread, method->name->text);
    if (ref_is_null(name)) return 0;
    return CALL(thread, known.ClassLoader_findNative, ref_value(cld_loader(holder->cld)),
                ref_value(class_mirror(holder)), handle_value(function), ref_value(name))
        .bits;
}

void frame_info_fill(JavaThread *thread, Handle buffer, int32_t index, JavaFrame frame, bool wants_class_only) {
    HANDLE_SCOPE(thread);
    Handle info = handle_new(thread, array_get(deref(buffer), index));
    Ref mirror = class_mirror(frame.method->holder);
    if (!wants_class_only) FIELD(int32_t, deref(info), known.StackFrameInfo_bci) = frame.bci;
    if (jdk_is_since(25)) {
        enum { LIBRARYS_OWN_FLAGS = 0x7f000000 };
        int32_t *flags = &FIELD(int32_t, deref(info), known.ClassFrameInfo_flags);
        *flags = (*flags & LIBRARYS_OWN_FLAGS) | member_flags_of_frame(frame.method);
        result_set(thread, info, known.ClassFrameInfo_classOrMemberName,
                   wants_class_only ? mirror : resolved_method_name_new(thread, frame.method));
    } else if (wants_class_only) {
        array_set(deref(buffer), index, mirror);
    } else {
        member_name_set_method(thread, handle_new(thread, get_ref(deref(info), known.StackFrameInfo_memberName)),
                               frame.method);
    }
}

JavaFrame frame_info_read(Ref info) {
    Ref resolved = jdk_is_since(25) ? get_ref(info, known.ClassFrameInfo_classOrMemberName)
                                    : get_ref(get_ref(info, known.StackFrameInfo_memberName), known.MemberName_method);
    return (JavaFrame){FIELD(Method *, resolved, known.ResolvedMethodName_vm_method),
                       FIELD(int32_t, info, known.StackFrameInfo_bci)};
}
