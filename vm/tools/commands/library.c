// The commands that the class library carries out.
#include "vm/jdk/entry.h"
#include "vm/runtime/frames/call.h"
#include "vm/runtime/frames/exception.h"
#include "vm/runtime/objects/strings.h"
#include "vm/runtime/options/options.h"
#include "vm/tools/agents/loading.h"
#include "vm/tools/commands/commands.h"

static bool append_properties(JavaThread *thread, Method *const *getter, Text *answer) {
    Ref bytes = KNOWN(thread, ToolSupport) ? value_ref(call_method(thread, *getter, &NO_VALUE)) : NULL_REF;
    if (has_exception(thread)) return false;
    text_append(answer, array_data(bytes), array_length(bytes));
    return true;
}

bool run_system_properties(JavaThread *thread, const char *const *values, Text *answer) {
    return append_properties(thread, &known.ToolSupport_system_properties, answer);
}

bool run_agent_properties(JavaThread *thread, const char *const *values, Text *answer) {
    return append_properties(thread, &known.ToolSupport_agent_properties, answer);
}

// What the tools that attach are told of the VM, before the JMX agent adds its address.
EXPORT jobject JVM_InitAgentProperties(JNIEnv *env, jobject properties) {
    SCOPED_TEXT(arguments);
    for (size_t i = 0; i < options.vm_arguments.count; i++)
        text_printf(&arguments, "%s%s", i ? " " : "", options.vm_arguments.items[i]);
    const char *pairs[][2] = {{"sun.java.command", options_property("sun.java.command") ?: ""},
                              {"sun.jvm.args", text_chars(&arguments)},
                              {"sun.jvm.flags", ""}};
    jmethodID put = (*env)->GetMethodID(env, (*env)->GetObjectClass(env, properties), "put",
                                        "(Ljava/lang/Object;Ljava/lang/Object;)Ljava/lang/Object;");
    for (size_t i = 0; i < COUNT_OF(pairs) && !(*env)->ExceptionCheck(env); i++) {
        jstring key = (*env)->NewStringUTF(env, pairs[i][0]),
                value = key ? (*env)->NewStringUTF(env, pairs[i][1]) : NULL;
        if (value) (*env)->CallObjectMethod(env, properties, put, key, value);
    }
    return properties;
}

bool run_finalization(JavaThread *thread, const char *const *values, Text *answer) {
    call_method(thread, known.System_runFinalization, &NO_VALUE);
    return !has_exception(thread);
}

// Takes the address of the method, which is known only once its class is loaded. `argument` may be NULL.
static Value call_jmx_agent(JavaThread *thread, Method *const *method, const char *argument) {
    if (!module_load_late(thread, "jdk.management.agent") || !KNOWN(thread, JmxAgent)) return NO_VALUE;
    Ref text = string_from_text(thread, argument);
    return has_exception(thread) ? NO_VALUE : CALL(thread, *method, ref_value(text));
}

bool run_jmx_start(JavaThread *thread, const char *const *values, Text *answer) {
    SCOPED_TEXT(properties);
    for (const char *line = values[0]; *line; line += strcspn(line, "\n") + 1)
        text_printf(&properties, "%scom.sun.management.%.*s", properties.length ? "," : "", (int)strcspn(line, "\n"),
                    line);
    call_jmx_agent(thread, &known.JmxAgent_start_remote, text_chars(&properties));
    return !has_exception(thread);
}

bool run_jmx_start_local(JavaThread *thread, const char *const *values, Text *answer) {
    call_jmx_agent(thread, &known.JmxAgent_start_local, NULL);
    return !has_exception(thread);
}

bool run_jmx_stop(JavaThread *thread, const char *const *values, Text *answer) {
    call_jmx_agent(thread, &known.JmxAgent_stop_remote, NULL);
    return !has_exception(thread);
}

bool run_jmx_status(JavaThread *thread, const char *const *values, Text *answer) {
    Value status = call_jmx_agent(thread, &known.JmxAgent_status, NULL);
    if (has_exception(thread)) return false;
    if (!ref_is_null(value_ref(status))) string_print(answer, value_ref(status));
    return true;
}
