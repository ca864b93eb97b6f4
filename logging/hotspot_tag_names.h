// HotSpot's log tags. Written by packaging/list-hotspot-names.
#pragma once

// clang-format off
#define HOTSPOT_TAGS " " \
    "add age alloc annotation aot arguments array attach barrier biasedlocking blocks bot breakpoint bytecode cause " \
    "cds census class classhisto cleanup codecache compaction compilation condy constantpool constraints container " \
    "continuations coops cpu cset data datacreation dcmd decoder defaultmethods deoptimization dependencies " \
    "director dump dynamic ergo event exceptions exit fastlock finalizer fingerprint free freelist gc handshake " \
    "hashtables heap heapdump humongous ihop iklass indy init inlinecache inlining install interpreter itables jfr " \
    "jit jmethod jni jvmci jvmti lambda library link liveness load loader logging malloc map mark marking " \
    "membername memops metadata metaspace methodcomparator methodhandles methodtrace mirror mmu module " \
    "monitorinflation monitormismatch monitortable native nestmates nmethod nmt normalize numa objecttagging " \
    "obsolete oldobject oom oopmap oops oopstorage os owner page pagesize parser patch path perf periodic phases " \
    "plab placeholders preempt preorder preview promotion protectiondomain ptrqueue purge record redefine ref " \
    "refine region reloc remset resolve safepoint sampling scavenge sealed setting smr stackbarrier stackmap " \
    "stacktrace stackwalk start startup startuptime state stats streaming stringdedup stringtable stubs subclass " \
    "survivor suspend sweep symboltable system table task thread throttle time timer tlab tracking training " \
    "trimnative unload unmap unshareable update valuebasedclasses verification verify vmmutex vmoperation vmthread " \
    "vtables vtablestubs workgang "
