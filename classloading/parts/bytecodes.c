#include "classloading/parts/bytecodes.h"

#include "classloading/parts/bytes.h"
#include "classloading/parts/instruction.h"

// clang-format off
static const struct {
    const char *name;
    uint8_t length; // 0 if it varies.
    const char *effect;
} opcodes[] = {
    {"nop", 1, ">"}, {"aconst_null", 1, ">A"}, {"iconst_m1", 1, ">I"}, {"iconst_0", 1, ">I"}, {"iconst_1", 1, ">I"},
    {"iconst_2", 1, ">I"}, {"iconst_3", 1, ">I"}, {"iconst_4", 1, ">I"}, {"iconst_5", 1, ">I"}, {"lconst_0", 1, ">J"},
    {"lconst_1", 1, ">J"}, {"fconst_0", 1, ">F"}, {"fconst_1", 1, ">F"}, {"fconst_2", 1, ">F"}, {"dconst_0", 1, ">D"},
    {"dconst_1", 1, ">D"}, {"bipush", 2, ">I"}, {"sipush", 3, ">I"}, {"ldc", 2, NULL}, {"ldc_w", 3, NULL},
    {"ldc2_w", 3, NULL}, {"iload", 2, ">I"}, {"lload", 2, ">J"}, {"fload", 2, ">F"}, {"dload", 2, ">D"},
    {"aload", 2, ">A"}, {"iload_0", 1, ">I"}, {"iload_1", 1, ">I"}, {"iload_2", 1, ">I"}, {"iload_3", 1, ">I"},
    {"lload_0", 1, ">J"}, {"lload_1", 1, ">J"}, {"lload_2", 1, ">J"}, {"lload_3", 1, ">J"}, {"fload_0", 1, ">F"},
    {"fload_1", 1, ">F"}, {"fload_2", 1, ">F"}, {"fload_3", 1, ">F"}, {"dload_0", 1, ">D"}, {"dload_1", 1, ">D"},
    {"dload_2", 1, ">D"}, {"dload_3", 1, ">D"}, {"aload_0", 1, ">A"}, {"aload_1", 1, ">A"}, {"aload_2", 1, ">A"},
    {"aload_3", 1, ">A"}, {"iaload", 1, "AI>I"}, {"laload", 1, "AI>J"}, {"faload", 1, "AI>F"}, {"daload", 1, "AI>D"},
    {"aaload", 1, "AI>A"}, {"baload", 1, "AI>I"}, {"caload", 1, "AI>I"}, {"saload", 1, "AI>I"}, {"istore", 2, "I>"},
    {"lstore", 2, "J>"}, {"fstore", 2, "F>"}, {"dstore", 2, "D>"}, {"astore", 2, "A>"}, {"istore_0", 1, "I>"},
    {"istore_1", 1, "I>"}, {"istore_2", 1, "I>"}, {"istore_3", 1, "I>"}, {"lstore_0", 1, "J>"}, {"lstore_1", 1, "J>"},
    {"lstore_2", 1, "J>"}, {"lstore_3", 1, "J>"}, {"fstore_0", 1, "F>"}, {"fstore_1", 1, "F>"}, {"fstore_2", 1, "F>"},
    {"fstore_3", 1, "F>"}, {"dstore_0", 1, "D>"}, {"dstore_1", 1, "D>"}, {"dstore_2", 1, "D>"}, {"dstore_3", 1, "D>"},
    {"astore_0", 1, "A>"}, {"astore_1", 1, "A>"}, {"astore_2", 1, "A>"}, {"astore_3", 1, "A>"}, {"iastore", 1, "AII>"},
    {"lastore", 1, "AIJ>"}, {"fastore", 1, "AIF>"}, {"dastore", 1, "AID>"}, {"aastore", 1, "AIA>"},
    {"bastore", 1, "AII>"}, {"castore", 1, "AII>"}, {"sastore", 1, "AII>"}, {"pop", 1, NULL}, {"pop2", 1, NULL},
    {"dup", 1, NULL}, {"dup_x1", 1, NULL}, {"dup_x2", 1, NULL}, {"dup2", 1, NULL}, {"dup2_x1", 1, NULL},
    {"dup2_x2", 1, NULL}, {"swap", 1, NULL}, {"iadd", 1, "II>I"}, {"ladd", 1, "JJ>J"}, {"fadd", 1, "FF>F"},
    {"dadd", 1, "DD>D"}, {"isub", 1, "II>I"}, {"lsub", 1, "JJ>J"}, {"fsub", 1, "FF>F"}, {"dsub", 1, "DD>D"},
    {"imul", 1, "II>I"}, {"lmul", 1, "JJ>J"}, {"fmul", 1, "FF>F"}, {"dmul", 1, "DD>D"}, {"idiv", 1, "II>I"},
    {"ldiv", 1, "JJ>J"}, {"fdiv", 1, "FF>F"}, {"ddiv", 1, "DD>D"}, {"irem", 1, "II>I"}, {"lrem", 1, "JJ>J"},
    {"frem", 1, "FF>F"}, {"drem", 1, "DD>D"}, {"ineg", 1, "I>I"}, {"lneg", 1, "J>J"}, {"fneg", 1, "F>F"},
    {"dneg", 1, "D>D"}, {"ishl", 1, "II>I"}, {"lshl", 1, "JI>J"}, {"ishr", 1, "II>I"}, {"lshr", 1, "JI>J"},
    {"iushr", 1, "II>I"}, {"lushr", 1, "JI>J"}, {"iand", 1, "II>I"}, {"land", 1, "JJ>J"}, {"ior", 1, "II>I"},
    {"lor", 1, "JJ>J"}, {"ixor", 1, "II>I"}, {"lxor", 1, "JJ>J"}, {"iinc", 3, ">"}, {"i2l", 1, "I>J"},
    {"i2f", 1, "I>F"}, {"i2d", 1, "I>D"}, {"l2i", 1, "J>I"}, {"l2f", 1, "J>F"}, {"l2d", 1, "J>D"}, {"f2i", 1, "F>I"},
    {"f2l", 1, "F>J"}, {"f2d", 1, "F>D"}, {"d2i", 1, "D>I"}, {"d2l", 1, "D>J"}, {"d2f", 1, "D>F"}, {"i2b", 1, "I>I"},
    {"i2c", 1, "I>I"}, {"i2s", 1, "I>I"}, {"lcmp", 1, "JJ>I"}, {"fcmpl", 1, "FF>I"}, {"fcmpg", 1, "FF>I"},
    {"dcmpl", 1, "DD>I"}, {"dcmpg", 1, "DD>I"}, {"ifeq", 3, "I>"}, {"ifne", 3, "I>"}, {"iflt", 3, "I>"},
    {"ifge", 3, "I>"}, {"ifgt", 3, "I>"}, {"ifle", 3, "I>"}, {"if_icmpeq", 3, "II>"}, {"if_icmpne", 3, "II>"},
    {"if_icmplt", 3, "II>"}, {"if_icmpge", 3, "II>"}, {"if_icmpgt", 3, "II>"}, {"if_icmple", 3, "II>"},
    {"if_acmpeq", 3, "AA>"}, {"if_acmpne", 3, "AA>"}, {"goto", 3, ">"}, {"jsr", 3, NULL}, {"ret", 2, ">"},
    {"tableswitch", 0, "I>"}, {"lookupswitch", 0, "I>"}, {"ireturn", 1, "I>"}, {"lreturn", 1, "J>"},
    {"freturn", 1, "F>"}, {"dreturn", 1, "D>"}, {"areturn", 1, "A>"}, {"return", 1, ">"}, {"getstatic", 3, NULL},
    {"putstatic", 3, NULL}, {"getfield", 3, NULL}, {"putfield", 3, NULL}, {"invokevirtual", 3, NULL},
    {"invokespecial", 3, NULL}, {"invokestatic", 3, NULL}, {"invokeinterface", 5, NULL}, {"invokedynamic", 5, NULL},
    {"new", 3, ">A"}, {"newarray", 2, "I>A"}, {"anewarray", 3, "I>A"}, {"arraylength", 1, "A>I"}, {"athrow", 1, "A>"},
    {"checkcast", 3, "A>A"}, {"instanceof", 3, "A>I"}, {"monitorenter", 1, "A>"}, {"monitorexit", 1, "A>"},
    {"wide", 0, NULL}, {"multianewarray", 4, NULL}, {"ifnull", 3, "A>"}, {"ifnonnull", 3, "A>"}, {"goto_w", 5, ">"},
    {"jsr_w", 5, NULL},
};
// clang-format on
_Static_assert(COUNT_OF(opcodes) == OPCODE_COUNT, "one entry for each opcode");

const char *opcode_name(Opcode opcode) { return opcode < OPCODE_COUNT ? opcodes[opcode].name : "<illegal>"; }
const char *opcode_effect(Opcode opcode) { return opcodes[opcode].effect; }

Shuffle opcode_shuffle(Opcode opcode) {
    static const Shuffle shuffles[] = {{1, ""},     {2, ""},      {1, "00"},     {2, "101"}, {3, "2012"},
                                       {2, "0101"}, {3, "12012"}, {4, "230123"}, {2, "10"}};
    return shuffles[opcode - OP_POP];
}

static unsigned switch_operands_bci(unsigned bci) { return align_up(bci + 1, 4); }

Switch switch_at(const uint8_t *code, unsigned bci) {
    const uint8_t *operands = code + switch_operands_bci(bci);
    Switch instruction = {.bci = bci, .default_bci = bci + read_u4(operands), .is_table = code[bci] == OP_TABLESWITCH};
    if (instruction.is_table) {
        instruction.low = (int32_t)read_u4(operands + 4);
        instruction.case_count = read_u4(operands + 8) - read_u4(operands + 4) + 1;
        instruction.cases = operands + 12;
    } else {
        instruction.case_count = read_u4(operands + 4);
        instruction.cases = operands + 8;
    }
    return instruction;
}

int32_t switch_key(const Switch *instruction, unsigned index) {
    return (int32_t)(instruction->is_table ? instruction->low + index
                                           : read_u4(instruction->cases + (size_t)8 * index));
}

unsigned switch_target_bci(const Switch *instruction, unsigned index) {
    size_t offset = instruction->is_table ? (size_t)4 * index : (size_t)8 * index + 4;
    return instruction->bci + read_u4(instruction->cases + offset);
}

static uint64_t switch_end_bci(const uint8_t *code, const Switch *instruction) {
    return (instruction->cases - code) + (uint64_t)instruction->case_count * (instruction->is_table ? 4 : 8);
}

unsigned instruction_length(const uint8_t *code, unsigned bci) {
    unsigned length = opcodes[code[bci]].length;
    if (LIKELY(length)) return length;
    if (code[bci] == OP_WIDE) return code[bci + 1] == OP_IINC ? 6 : 4;
    Switch instruction = switch_at(code, bci);
    return switch_end_bci(code, &instruction) - bci;
}

static bool switch_fits(const uint8_t *code, unsigned code_length, unsigned bci) {
    if (switch_operands_bci(bci) + (code[bci] == OP_TABLESWITCH ? 12 : 8) > code_length) return false;
    Switch instruction = switch_at(code, bci);
    if (instruction.is_table && (!instruction.case_count || (int32_t)read_u4(instruction.cases - 4) < instruction.low))
        return false;
    return switch_end_bci(code, &instruction) <= code_length;
}

unsigned instruction_checked_length(const uint8_t *code, unsigned code_length, unsigned bci) {
    Opcode opcode = code[bci];
    if (opcode >= OPCODE_COUNT) return 0;
    if (opcode == OP_WIDE && (bci + 1 == code_length || !opcode_names_local(code[bci + 1]))) return 0;
    if (opcode_is_switch(opcode) && !switch_fits(code, code_length, bci)) return 0;
    unsigned length = instruction_length(code, bci);
    return bci + length <= code_length ? length : 0;
}

Instruction instruction_at(const uint8_t *code, unsigned bci) {
    const uint8_t *at = code + bci;
    Opcode opcode = *at;
    unsigned length = instruction_length(code, bci), next = bci + length;
    if (opcode >= OP_ILOAD_0 && opcode <= OP_ALOAD_3)
        return (Instruction){OP_ILOAD + (opcode - OP_ILOAD_0) / 4, bci, next, (opcode - OP_ILOAD_0) % 4};
    if (opcode >= OP_ISTORE_0 && opcode <= OP_ASTORE_3)
        return (Instruction){OP_ISTORE + (opcode - OP_ISTORE_0) / 4, bci, next, (opcode - OP_ISTORE_0) % 4};
    if (length == 1) return (Instruction){opcode, bci, next, 0};
    if (length == 2 || opcode == OP_IINC) return (Instruction){opcode, bci, next, at[1]};
    if (opcode_is_branch(opcode)) return (Instruction){opcode, bci, next, bci + (int16_t)read_u2(at + 1)};
    if (opcode == OP_WIDE) return (Instruction){at[1], bci, next, read_u2(at + 2)};
    if (opcode >= OP_GOTO_W)
        return (Instruction){opcode == OP_JSR_W ? OP_JSR : OP_GOTO, bci, next, bci + read_u4(at + 1)};
    return (Instruction){opcode == OP_LDC_W ? OP_LDC : opcode, bci, next, read_u2(at + 1)};
}
