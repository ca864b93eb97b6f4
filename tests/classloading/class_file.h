// Writing small class files for tests.
#pragma once

#include "classloading/class.h"
#include "classloading/parts/bytecodes.h"

#define OBJECT "java/lang/Object"
// The bytes of some code or of an attribute: BYTES(OP_GOTO, U2(3)).
#define BYTES(...) ((Bytes){(const uint8_t[]){__VA_ARGS__}, sizeof((const uint8_t[]){__VA_ARGS__})})
#define U2(number) (uint8_t)((number) >> 8), (uint8_t)(number)

typedef struct {
    Text bytes;
    uint16_t count;
} Section;

typedef struct {
    uint16_t version, access, this_index, super_index;
    Section pool, interfaces, fields, methods, attributes;
    Text whole;
} ClassFile;

typedef struct {
    uint16_t max_stack, max_locals;
    Bytes code;
    Bytes handlers;   // Without their count.
    Bytes stack_maps; // The body of a StackMapTable.
} Code;

// It stays valid until this thread has begun a few more.
ClassFile *new_class_file(uint16_t access, const char *name, const char *super);
ClassFile *new_interface_file(const char *name);
Bytes class_file_bytes(ClassFile *file);
void free_class_files(void); // Of this thread.

uint16_t add_constant(ClassFile *file, Bytes constant);
uint16_t add_utf8(ClassFile *file, const char *text);
uint16_t add_class_constant(ClassFile *file, const char *name);
uint16_t add_member_constant(ClassFile *file, ConstantTag tag, const char *class, const char *name,
                             const char *descriptor);

// Each returns the file.
ClassFile *add_interface(ClassFile *file, const char *name);
ClassFile *add_field(ClassFile *file, uint16_t access, const char *name, const char *descriptor);
ClassFile *add_method(ClassFile *file, uint16_t access, const char *name, const char *descriptor); // It throws.
ClassFile *add_code(ClassFile *file, uint16_t access, const char *name, const char *descriptor, Code code);
ClassFile *add_attribute(ClassFile *file, const char *name, Bytes body);
