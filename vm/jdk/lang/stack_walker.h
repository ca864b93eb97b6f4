// java.lang.StackWalker, which takes the frames of its own thread, or of a continuation, in batches.
//
// Invariant: the walk lives in the C frame of stack_walker_begin(), which calls back into Java to have it consumed. The
// library knows it by its address, the anchor, and lets no other thread and no later call use that.
#pragma once

#include "vm/jdk/entry.h"

typedef struct {
    jint mode, room, start;
    jobjectArray buffer;
} Batch;

typedef struct {
    jobject stream;
    jobject scope;        // The walk ends with the continuation that has it. May be NULL.
    jobject continuation; // To be walked in place of the thread. May be NULL.
    jint skip_count;
    Batch batch;
} WalkRequest;

jobject stack_walker_begin(JNIEnv *env, const WalkRequest *request);
jint stack_walker_go_on(JNIEnv *env, jlong anchor, Batch batch);
