// Loading agents' libraries, and telling them that the VM has started or ends. A Java agent is libinstrument.
#pragma once

#include "vm/jdk/entry.h"

MUST_USE bool agents_load_at_start(JavaVM *vm, Text *why_not);
void agents_tell_of_start(JavaThread *thread);
void agents_tell_of_death(JavaThread *thread);
// Into a running VM. Says in `answer` what the agent returned, or why it is not loaded. May throw.
bool agents_load_late(JavaThread *thread, const char *library, const char *arguments, Text *answer);

// Adds a module of the JDK to those that the program has. False with an exception pending.
bool module_load_late(JavaThread *thread, const char *name);
