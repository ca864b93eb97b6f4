// -XX:+PrintAssembly. Displacements that lead out of the method are still zero.
#include "vm/compiler/backend/machine.h"

#if RAPIDAN_HAS_ZYDIS
#include <Zydis/Zydis.h>

// Returns the number of bytes shown.
static size_t print_instruction(Text *text, const uint8_t *bytes, size_t size_bytes, size_t offset) {
    ZydisDisassembledInstruction instruction;
    bool is_valid =
        ZYAN_SUCCESS(ZydisDisassembleIntel(ZYDIS_MACHINE_MODE_LONG_64, offset, bytes, size_bytes, &instruction));
    text_printf(text, "%s", is_valid ? instruction.text : "(data)");
    return is_valid ? instruction.info.length : 1;
}
#else
static size_t print_instruction(Text *text, const uint8_t *bytes, size_t size_bytes, size_t offset) {
    enum { BYTES_PER_LINE = 16 };
    size_t count = MIN(size_bytes, BYTES_PER_LINE);
    for (size_t i = 0; i < count; i++) text_printf(text, "%02x ", bytes[i]);
    return count;
}
#endif

void machine_print(Text *text, const Assembler *code) {
    for (size_t offset = 0; offset < code->size;) {
        text_printf(text, "%6zx  ", offset);
        offset += print_instruction(text, code->bytes + offset, code->size - offset, offset);
        text_printf(text, "\n");
    }
}
