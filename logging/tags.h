// Every tag set that the VM logs under. A tag exists if some set names it.
#pragma once

#define EACH_TAG_SET(X)                       \
    X(LOGGING, "logging")                     \
    X(GC, "gc")                               \
    X(GC_START, "gc,start")                   \
    X(GC_INIT, "gc,init")                     \
    X(GC_ERGO, "gc,ergo")                     \
    X(GC_ALLOC, "gc,alloc")                   \
    X(GC_STATS, "gc,stats")                   \
    X(GC_HEAP, "gc,heap")                     \
    X(GC_HEAP_EXIT, "gc,heap,exit")           \
    X(GC_METASPACE, "gc,metaspace")           \
    X(GC_REF, "gc,ref")                       \
    X(GC_VERIFY, "gc,verify")                 \
    X(SAFEPOINT, "safepoint")                 \
    X(SAFEPOINTCLEANUP, "safepointcleanup")   \
    X(CLASS_LOAD, "class,load")               \
    X(CLASS_LEAK, "class,leak")               \
    X(CLASS_UNLOAD, "class,unload")           \
    X(CLASS_INIT, "class,init")               \
    X(CLASS_LOADER_DATA, "class,loader,data") \
    X(REDEFINE_CLASS, "redefine,class")       \
    X(CODECACHE, "codecache")                 \
    X(NMETHOD, "nmethod")                     \
    X(JIT_COMPILATION, "jit,compilation")     \
    X(JIT_INLINING, "jit,inlining")           \
    X(DEOPTIMIZATION, "deoptimization")       \
    X(EXCEPTIONS, "exceptions")               \
    X(JNI_RESOLVE, "jni,resolve")             \
    X(MONITORINFLATION, "monitorinflation")   \
    X(OS_THREAD, "os,thread")

typedef enum {
#define X(name, spelling) TAGS_##name,
    EACH_TAG_SET(X)
#undef X
        TAG_SET_COUNT
} TagSet;
