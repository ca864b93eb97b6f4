// A libFuzzer target for the parser, the verifier and the slot maps. docs/class-unloading.md says how to run it.
#include "tests/classloading/host.h"

// NOLINTBEGIN(readability-identifier-naming, readability-non-const-parameter): libFuzzer fixes these signatures.
int LLVMFuzzerInitialize(int *count, char ***arguments) {
    start_with(SIZE_MAX, (GcConfig){.worker_count = 1});
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size_bytes) {
    try_any_bytes((Bytes){data, size_bytes});
    return 0;
}
// NOLINTEND(readability-identifier-naming, readability-non-const-parameter)
