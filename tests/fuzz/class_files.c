// Fuzzes the parser, the verifier and the slot maps: any bytes are a sound class, or are refused with a reason.
#include "tests/classloading/host.h"
#include "tests/fuzz/target.h"

enum { WINDOW_BYTES = 12 };

// NOLINTNEXTLINE(readability-non-const-parameter): libFuzzer fixes the signature.
int LLVMFuzzerInitialize(int *count, char ***arguments) {
    start_with(SIZE_MAX, (GcConfig){.worker_count = 1});
    return 0;
}

// A class file is all counts and lengths, so few mutants that grow or shrink get past the parser. Most changes are
// therefore made in place, and more of them towards the end, where the code is.
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size_bytes, size_t room_bytes, unsigned seed) {
    if (seed % 8 == 0 || size_bytes <= WINDOW_BYTES) return LLVMFuzzerMutate(data, size_bytes, room_bytes);
    size_t place_count = size_bytes - WINDOW_BYTES + 1;
    size_t one_place = (size_t)rand_r(&seed) % place_count, another_place = (size_t)rand_r(&seed) % place_count;
    LLVMFuzzerMutate(data + MAX(one_place, another_place), WINDOW_BYTES, WINDOW_BYTES);
    return size_bytes;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size_bytes) {
    try_any_bytes((Bytes){data, size_bytes});
    return 0;
}
