// The annotations by which the class library instructs the VM. A malformed one is no format error (JVMS 4.8): it only
// ends the search.
#include "classloading/parse/parser.h"

enum { MAX_NESTING = 32 };

static const struct {
    const char *descriptor;
    uint16_t trait;
} known_annotations[] = {
    {"Ljdk/internal/vm/annotation/ForceInline;", TRAIT_FORCE_INLINE},
    {"Ljdk/internal/vm/annotation/DontInline;", TRAIT_DONT_INLINE},
    {"Ljdk/internal/vm/annotation/Stable;", TRAIT_STABLE},
    {"Ljdk/internal/vm/annotation/Hidden;", TRAIT_HIDDEN},
    {"Ljdk/internal/vm/annotation/ReservedStackAccess;", TRAIT_RESERVED_STACK},
    {"Ljdk/internal/vm/annotation/ChangesCurrentThread;", TRAIT_CHANGES_THREAD},
    {"Ljdk/internal/misc/ScopedMemoryAccess$Scoped;", TRAIT_SCOPED},
    {"Ljdk/internal/reflect/CallerSensitive;", TRAIT_CALLER_SENSITIVE},
    {"Ljava/lang/invoke/LambdaForm$Compiled;", TRAIT_LAMBDA_FORM},
};

static uint16_t trait_of(const Parser *parser, unsigned type_index) {
    if (!parser_has(parser, type_index, CONSTANT_UTF8)) return 0;
    Bytes descriptor = constant_bytes(parser->pool, type_index);
    for (size_t i = 0; i < COUNT_OF(known_annotations); i++)
        if (bytes_spell(descriptor, known_annotations[i].descriptor)) return known_annotations[i].trait;
    return 0;
}

// Zero at the end of the attribute, which ends every loop.
static unsigned next_u2(Parser *parser) {
    if (parser->end - parser->at >= 2) return take_u2(parser);
    parser->at = parser->end;
    return 0;
}

static void skip_values(Parser *parser, bool are_named, unsigned depth) {
    if (depth > MAX_NESTING) parser->at = parser->end;
    for (unsigned count = next_u2(parser); count; count--) {
        if (are_named) next_u2(parser);
        if (parser->at == parser->end) return;
        unsigned tag = take_u1(parser);
        if (tag != '[') next_u2(parser);
        if (tag == 'e') next_u2(parser);
        if (tag == '[' || tag == '@') skip_values(parser, tag == '@', depth + 1);
    }
}

bool parse_annotations(Parser *parser) {
    uint16_t *traits = parser->method ? &parser->method->traits : parser->field ? &parser->field->traits : NULL;
    if (traits && parser->source->is_privileged)
        for (unsigned count = next_u2(parser); count && parser->at < parser->end; count--) {
            *traits |= trait_of(parser, next_u2(parser));
            skip_values(parser, true, 0);
        }
    parser->at = parser->end;
    return true;
}
