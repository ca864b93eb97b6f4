#include "vm/runtime/hotspot_options.h"

#include "support/text.h"

#include <fnmatch.h>
#include <string.h>

// Each list holds globs and ends with NULL. The first three match whole options.

static const char *const AGENTS[] = {"-agentlib:*", "-agentpath:*", "-javaagent:*", "-Xrun*", NULL};

// clang-format off
static const char *const ALREADY_SO[] = {
    "-server", "-client", "-Xshare:off", "-XX:-TieredCompilation", "-XX:-UsePerfData", "-XX:-UseBiasedLocking",
    "-XX:-OmitStackTraceInFastThrow", "-XX:+UseCompressedOops", "-XX:+UseCompressedClassPointers",
    "-XX:+UseShenandoahGC", "-XX:+ExplicitGCInvokesConcurrent", "-XX:+ClassUnloadingWithConcurrentMark",
    "-XX:+DisableAttachMechanism", "-XX:+PerfDisableSharedMem", "-XX:[+-]UnlockDiagnosticVMOptions",
    "-XX:[+-]UnlockExperimentalVMOptions", NULL,
};

static const char *const MEANINGLESS[] = {
    "-Xshare:on", "-Xshare:auto", "-Xmn[0-9]*", "-Xcheck:jni", "-Xdebug", "-Xnoagent", "-Xfuture", "-Xmaxf*",
    "-Xminf*", "-Xoss*", "-Xmaxjitcodesize*", "-verbose:module", "--illegal-access=*", "-XX:StartFlightRecording*", NULL,
};

// Names of -XX flags.
static const char *const MEANINGLESS_FLAGS[] = {
    // Collectors and their tuning.
    "UseG1GC", "UseParallelGC", "UseSerialGC", "UseZGC", "UseShenandoahGC", "UseEpsilonGC", "G1[A-Z]*", "Z[A-Z]*",
    "Shenandoah[A-Z]*", "ParallelGCThreads", "ParallelRefProcEnabled", "MaxGCPauseMillis", "GCPauseIntervalMillis",
    "GCTimeRatio", "GCTimeLimit", "GCHeapFreeLimit", "UseGCOverheadLimit", "InitiatingHeapOccupancyPercent",
    "NewSize", "MaxNewSize", "NewRatio", "SurvivorRatio", "TargetSurvivorRatio", "MaxTenuringThreshold",
    "InitialTenuringThreshold", "UseAdaptiveSizePolicy", "AdaptiveSizePolicyWeight", "ScavengeBeforeFullGC",
    "UseDynamicNumberOfGCThreads", "ExplicitGCInvokesConcurrent", "ClassUnloadingWithConcurrentMark",
    "SoftRefLRUPolicyMSPerMB", "UseStringDeduplication", "StringTableSize", "UseTLAB", "ResizeTLAB", "TLABSize",
    "ResizePLAB", "UseCondCardMark", "VerifyBeforeGC", "VerifyAfterGC",
    // Memory.
    "MinHeapSize", "SoftMaxHeapSize", "MinHeapFreeRatio", "MaxHeapFreeRatio", "MinRAMPercentage", "MaxRAMFraction",
    "AggressiveHeap", "AlwaysPreTouch", "UseLargePages", "UseTransparentHugePages", "LargePageSizeInBytes", "UseNUMA",
    "UseCompressedOops", "UseCompressedClassPointers", "CompressedClassSpaceSize", "ObjectAlignmentInBytes",
    "MetaspaceSize", "MinMetaspaceFreeRatio", "MaxMetaspaceFreeRatio", "MaxPermSize", "PermSize", "CompactStrings",
    "RestrictContended", "AutoBoxCacheMax", "NativeMemoryTracking", "VMThreadStackSize", "CompilerThreadStackSize",
    // Compilers.
    "TieredCompilation", "TieredStopAtLevel", "Tier[0-4]*", "CICompilerCount", "CompileCommand", "CompileCommandFile",
    "CompileThresholdScaling", "InitialCodeCacheSize", "SegmentedCodeCache", "UseCodeCacheFlushing", "Inline",
    "MaxInlineSize", "MaxInlineLevel", "FreqInlineSize", "InlineSmallCode", "PrintInlining", "DoEscapeAnalysis",
    "EliminateAllocations", "EliminateLocks", "OptimizeStringConcat", "UseSuperWord", "UseAVX", "UseSSE",
    "UseCountedLoopSafepoints", "LoopStripMiningIter", "DontCompileHugeMethods", "PreserveFramePointer",
    "DebugNonSafepoints", "TypeProfileWidth", "PerMethodRecompilationCutoff", "PerBytecodeRecompilationCutoff",
    "EnableJVMCI", "UseJVMCICompiler", "OmitStackTraceInFastThrow",
    // Threads, class data sharing and tools.
    "UseBiasedLocking", "BiasedLockingStartupDelay", "UseThreadPriorities", "ThreadPriorityPolicy", "MaxFDLimit",
    "GuaranteedSafepointInterval", "BytecodeVerificationLocal", "UseSharedSpaces", "SharedArchiveFile",
    "ArchiveClassesAtExit", "UsePerfData", "PerfDisableSharedMem", "DisableAttachMechanism", "StartAttachListener",
    "EnableDynamicAgentLoading", "FlightRecorder", "FlightRecorderOptions", "HeapDumpOnOutOfMemoryError",
    "HeapDumpPath", "CrashOnOutOfMemoryError", "OnOutOfMemoryError", "OnError", "CreateCoredumpOnCrash",
    "PrintCommandLineFlags", "PrintVMOptions", "PrintClassHistogram", "PrintConcurrentLocks",
    "DisplayVMOutputToStderr", "LogVMOutput", "LogFile", "CheckJNICalls", "ErrorFileToStderr", "ErrorFileToStdout",
    "SuppressFatalErrorMessage", "ShowMessageBoxOnError", NULL,
};
// clang-format on

static bool matches_any(const char *const *globs, const char *text) {
    for (; *globs; globs++)
        if (fnmatch(*globs, text, 0) == 0) return true;
    return false;
}

HotSpotOption hotspot_option_classify(const char *option) {
    if (matches_any(AGENTS, option)) return HOTSPOT_AGENT;
    if (matches_any(ALREADY_SO, option)) return HOTSPOT_ALREADY_SO;
    if (matches_any(MEANINGLESS, option)) return HOTSPOT_MEANINGLESS;
    const char *setting = after_prefix(option, "-XX:");
    if (!setting) return HOTSPOT_UNKNOWN;
    setting += *setting == '+' || *setting == '-';
    SCOPED_TEXT(name);
    text_append(&name, setting, strcspn(setting, "="));
    return matches_any(MEANINGLESS_FLAGS, name.chars) ? HOTSPOT_MEANINGLESS : HOTSPOT_UNKNOWN;
}

void hotspot_flags_suggest(Suggestion *suggestion) {
    for (const char *const *name = MEANINGLESS_FLAGS; *name; name++)
        if (!strchr(*name, '*')) suggestion_consider(suggestion, *name);
}
