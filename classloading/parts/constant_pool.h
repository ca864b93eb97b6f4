// A class's constants.
//
// Invariant: every index stored in a constant has been checked to name a constant of the right tag.
#pragma once

#include "classloading/parts/bytes.h"
#include "classloading/parts/symbol.h"

typedef enum {
    CONSTANT_UTF8 = 1,
    CONSTANT_INTEGER = 3,
    CONSTANT_FLOAT,
    CONSTANT_LONG,
    CONSTANT_DOUBLE,
    CONSTANT_CLASS,
    CONSTANT_STRING,
    CONSTANT_FIELD,
    CONSTANT_METHOD,
    CONSTANT_INTERFACE_METHOD,
    CONSTANT_NAME_AND_TYPE,
    CONSTANT_METHOD_HANDLE = 15,
    CONSTANT_METHOD_TYPE,
    CONSTANT_DYNAMIC,
    CONSTANT_INVOKE_DYNAMIC,
    CONSTANT_MODULE,
    CONSTANT_PACKAGE,
} ConstantTag;

// What a MethodHandle constant does (JVMS 5.4.3.5).
typedef enum {
    KIND_GET_FIELD = 1,
    KIND_GET_STATIC,
    KIND_PUT_FIELD,
    KIND_PUT_STATIC,
    KIND_INVOKE_VIRTUAL,
    KIND_INVOKE_STATIC,
    KIND_INVOKE_SPECIAL,
    KIND_NEW_INVOKE_SPECIAL,
    KIND_INVOKE_INTERFACE,
} ReferenceKind;

typedef union {
    uint64_t bits; // Numbers. An int or a float is the low half.
    struct {
        uint16_t first, second; // The operands of any other constant, in the order of the class file.
        uint16_t entry_index;   // See constant_entry().
    };
    AtomicWord utf8; // A Symbol, or until one is asked for what constant_unread_utf8() gives.
} Constant;

typedef struct {
    uint16_t method_handle_index, argument_count;
    const uint16_t *arguments;
} BootstrapMethod;

typedef struct {
    uint16_t count, bootstrap_count;
    const uint8_t *tags;
    Constant *constants;
    AtomicPointer *entries;
    const BootstrapMethod *bootstraps;
} ConstantPool;

// Where a constant keeps what it has resolved to. It is NULL at first; vm/runtime/ gives it its meaning. Most constants
// are texts, numbers or NameAndTypes, and have none.
static inline AtomicPointer *constant_entry(const ConstantPool *pool, unsigned index) {
    return &pool->entries[pool->constants[index].entry_index];
}

// Most texts are never needed. So where the class file is kept, as the library's are, they stay in it, each after its
// length. No Symbol is at an odd address.
static inline uintptr_t constant_unread_utf8(const uint8_t *length_at) { return (uintptr_t)length_at << 1 | 1; }
static inline Bytes constant_bytes(const ConstantPool *pool, unsigned utf8_index) {
    uintptr_t word = word_load_acquire(&pool->constants[utf8_index].utf8);
    const uint8_t *length_at = (const uint8_t *)(word >> 1);
    if (word & 1) return (Bytes){length_at + 2, read_u2(length_at)};
    return (Bytes){(const uint8_t *)((Symbol *)word)->text, ((Symbol *)word)->length};
}
// The tag at any index; 0 if there is no such constant.
static inline unsigned constant_tag(const ConstantPool *pool, unsigned index) {
    return index < pool->count ? pool->tags[index] : 0;
}
void constant_pool_intern_texts(ConstantPool *pool); // Afterwards it does not point into the class file.
void constant_pool_release(ConstantPool *pool);

// The symbols are held by the pool.
Symbol *constant_symbol(const ConstantPool *pool, unsigned utf8_index);
// Of a Class, a String or a MethodType.
Symbol *constant_text(const ConstantPool *pool, unsigned index);
// Of a Field, a Method, an InterfaceMethod, a Dynamic or an InvokeDynamic.
Symbol *constant_member_name(const ConstantPool *pool, unsigned index);
Symbol *constant_member_descriptor(const ConstantPool *pool, unsigned index);
