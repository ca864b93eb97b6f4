// Class data sharing. This VM has no archive, and says so; the library then builds everything itself.
#include "vm/jdk/entry.h"

EXPORT jboolean JVM_IsSharingEnabled(JNIEnv *env) { return false; }
EXPORT jboolean JVM_IsCDSDumpingEnabled(JNIEnv *env) { return false; }
EXPORT jboolean JVM_IsDumpingClassList(JNIEnv *env) { return false; }
EXPORT jint JVM_GetCDSConfigStatus(void) { return 0; }
EXPORT jboolean JVM_NeedsClassInitBarrierForCDS(JNIEnv *env, jclass class) { return false; }
EXPORT jlong JVM_GetRandomSeedForDumping(void) { return 0; }
EXPORT void JVM_InitializeFromArchive(JNIEnv *env, jclass class) {}

// The library calls the rest only after a yes to one of the questions above, or for a diagnostic command.
#define NEEDS_AN_ARCHIVE(name) \
    EXPORT void name(void) { FATAL("%s needs class data sharing, which this VM does not have", #name); }

NEEDS_AN_ARCHIVE(JVM_DefineArchivedModules)
NEEDS_AN_ARCHIVE(JVM_DumpClassListToFile)
NEEDS_AN_ARCHIVE(JVM_DumpDynamicArchive)
NEEDS_AN_ARCHIVE(JVM_LogLambdaFormInvoker)
NEEDS_AN_ARCHIVE(JVM_LookupLambdaProxyClassFromArchive)
NEEDS_AN_ARCHIVE(JVM_RegisterLambdaProxyClassForArchiving)
