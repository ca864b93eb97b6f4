// Does as it loads what a library built with -ffast-math does.
#include <xmmintrin.h>

enum { FLUSH_TO_ZERO = 0x8000, SUBNORMALS_ARE_ZERO = 0x40 };

__attribute__((constructor)) static void drop_subnormals(void) {
    _mm_setcsr(_mm_getcsr() | FLUSH_TO_ZERO | SUBNORMALS_ARE_ZERO);
}
