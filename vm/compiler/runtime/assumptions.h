// What installed code relies on, by the class, the call site or the field whose change would end it.
//
// Invariant: an assumption is checked and recorded under one hold of the hierarchy's lock, and whoever makes a change
// looks for assumptions under that lock afterwards. So either the check fails, or the nmethod is found.
#pragma once

#include "codecache/nmethod.h"
#include "vm/compiler/runtime/task.h"

bool assumptions_hold_locked(const CompileTask *task);
void assumptions_record_locked(const CompileTask *task, NMethod *nmethod);
void assumptions_forget(NMethod *nmethod);
// Invalidates what the class breaks. Frames are deoptimized later, before the class can have an instance.
void assumptions_check_new_class(const Class *class);
uint64_t assumptions_redefinition_count(void); // How often classes have been given new code.
