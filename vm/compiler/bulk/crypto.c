// Digests and AES, by Nettle. It is loaded when the first such call is compiled; without it the library's Java code
// runs. All state stays in the library's objects, whose fields are found by name.
#include "support/atomic.h"
#include "vm/compiler/bulk/job.h"

#include <dlfcn.h>
#include <nettle/aes.h>
#include <nettle/cbc.h>
#include <nettle/ctr.h>
#include <nettle/gcm.h>
#include <nettle/md5.h>
#include <nettle/nettle-meta.h>
#include <nettle/sha1.h>
#include <nettle/sha2.h>
#include <string.h>

// clang-format off
#define EACH_IMPORT(X) \
    X(nettle_md5_compress) X(nettle_sha1_compress) X(nettle_sha256_update) X(nettle_sha512_update) \
    X(nettle_aes128) X(nettle_aes192) X(nettle_aes256) X(nettle_cbc_encrypt) X(nettle_cbc_decrypt) X(nettle_ctr_crypt) \
    X(nettle_gcm_set_key) X(nettle_gcm_update)
// clang-format on

static struct {
#define X(name) typeof(name) *name; // NOLINT(bugprone-macro-parentheses): it is a declarator.
    EACH_IMPORT(X)
#undef X
} imports;

bool crypto_prepare(void) {
    static bool has_tried, is_loaded;
    if (has_tried) return is_loaded;
    has_tried = true;
    void *library = dlopen("libnettle.so.8", RTLD_LAZY);
    is_loaded = library;
#define X(name) is_loaded = is_loaded && (imports.name = dlsym(library, #name));
    EACH_IMPORT(X)
#undef X
    return is_loaded;
}

// Zero if there is none. The cache has the last class and its answer; only the boot loader's classes come here.
static size_t find_field(Ref object, const char *name, AtomicWord *cache) {
    if (ref_is_null(object)) return 0;
    uint64_t known_field = word_load(cache);
    if (known_field >> 32 == object_class_id(object)) return (uint32_t)known_field;
    uint32_t offset = 0;
    for (const Class *class = object_class(object); class; class = class->super)
        for (const Field *field = class->fields; field < class->fields + class->field_count; field++)
            if (!field_is_static(field) && symbol_is(field->name, name)) offset = field->offset;
    word_store(cache, (uint64_t)object_class_id(object) << 32 | offset);
    return offset;
}

#define OFFSET_OF(object, name)           \
    ({                                    \
        static AtomicWord cache;          \
        find_field(object, name, &cache); \
    })
#define FIELD_OF(object, name)                       \
    ({                                               \
        size_t offset = OFFSET_OF(object, name);     \
        offset ? get_ref(object, offset) : NULL_REF; \
    })

static void *contents(Ref array, int64_t size_bytes) {
    return array_bytes(array) == size_bytes ? array_data(array) : NULL;
}

// The digest's state, if the call is in order.
static void *state_for_block(const Job *job, Ref state, int64_t state_bytes, int64_t block_bytes) {
    return job_spans(job, 1, job_int(job, 2), block_bytes, 1) ? contents(state, state_bytes) : NULL;
}

int64_t bulk_md5(const Job *job) {
    uint32_t *state = state_for_block(job, FIELD_OF(job_object(job, 0), "state"), MD5_DIGEST_SIZE, MD5_BLOCK_SIZE);
    if (state) imports.nettle_md5_compress(state, job_bytes(job, 1, job_int(job, 2)));
    return state ? 0 : DECLINED;
}

int64_t bulk_sha1(const Job *job) {
    uint32_t *state = state_for_block(job, FIELD_OF(job_object(job, 0), "state"), SHA1_DIGEST_SIZE, SHA1_BLOCK_SIZE);
    if (state) imports.nettle_sha1_compress(state, job_bytes(job, 1, job_int(job, 2)));
    return state ? 0 : DECLINED;
}

// Nettle offers these two only with a context of its own.
#define ADD_BLOCK(job, Context, update)                                                                          \
    Context context;                                                                                             \
    void *state =                                                                                                \
        state_for_block(job, FIELD_OF(job_object(job, 0), "state"), sizeof context.state, sizeof context.block); \
    if (!state) return DECLINED;                                                                                 \
    memset(&context, 0, offsetof(Context, block));                                                               \
    memcpy(context.state, state, sizeof context.state);                                                          \
    imports.update(&context, sizeof context.block, job_bytes(job, 1, job_int(job, 2)));                          \
    memcpy(state, context.state, sizeof context.state);                                                          \
    return 0

int64_t bulk_sha256(const Job *job) { ADD_BLOCK(job, struct sha256_ctx, nettle_sha256_update); }
int64_t bulk_sha512(const Job *job) { ADD_BLOCK(job, struct sha512_ctx, nettle_sha512_update); }

typedef struct {
    nettle_cipher_func *run;
    uint8_t key[AES256_KEY_SIZE];
    size_t key_bytes;
    bool decrypts;
    struct aes256_ctx rounds; // The largest.
} Cipher;

// NULL unless it is AES. Expanding a key costs more than a block does, so each thread keeps its last.
static const Cipher *cipher_of(Ref aes, bool decrypts) {
    static _Thread_local Cipher last;
    Ref key = FIELD_OF(aes, "lastKey");
    int64_t size = array_bytes(key);
    if (size != AES128_KEY_SIZE && size != AES192_KEY_SIZE && size != AES256_KEY_SIZE) return NULL;
    uint8_t differences = last.key_bytes != (size_t)size || last.decrypts != decrypts;
    for (int64_t i = 0; i < size; i++) differences |= last.key[i] ^ ((uint8_t *)array_data(key))[i];
    if (!differences) return &last;
    const struct nettle_cipher *kind = size == AES128_KEY_SIZE   ? imports.nettle_aes128
                                       : size == AES192_KEY_SIZE ? imports.nettle_aes192
                                                                 : imports.nettle_aes256;
    last = (Cipher){.run = decrypts ? kind->decrypt : kind->encrypt, .key_bytes = size, .decrypts = decrypts};
    memcpy(last.key, array_data(key), size);
    (decrypts ? kind->set_decrypt_key : kind->set_encrypt_key)(&last.rounds, last.key);
    return &last;
}

static int64_t run_on_block(const Job *job, bool decrypts) {
    const Cipher *cipher = cipher_of(job_object(job, 0), decrypts);
    if (!cipher || !job_spans(job, 1, job_int(job, 2), AES_BLOCK_SIZE, 1) ||
        !job_spans(job, 3, job_int(job, 4), AES_BLOCK_SIZE, 1))
        return DECLINED;
    uint8_t block[AES_BLOCK_SIZE]; // The two ranges may overlap.
    cipher->run(&cipher->rounds, AES_BLOCK_SIZE, block, job_bytes(job, 1, job_int(job, 2)));
    memcpy(job_bytes(job, 3, job_int(job, 4)), block, AES_BLOCK_SIZE);
    return 0;
}

int64_t bulk_aes_encrypt(const Job *job) { return run_on_block(job, false); }
int64_t bulk_aes_decrypt(const Job *job) { return run_on_block(job, true); }

// A mode's arguments are the input, its offset, the length, the output and its offset.
static const Cipher *cipher_of_mode(const Job *job, bool decrypts) {
    int64_t from = job_int(job, 2), count = job_int(job, 3), to = job_int(job, 5);
    bool is_shifted =
        ref_same(job_object(job, 1), job_object(job, 4)) && from != to && from < to + count && to < from + count;
    if (is_shifted || !job_spans(job, 1, from, count, 1) || !job_spans(job, 4, to, count, 1)) return NULL;
    return cipher_of(FIELD_OF(job_object(job, 0), "embeddedCipher"), decrypts);
}

static int64_t run_on_blocks(const Job *job, bool decrypts) {
    const Cipher *cipher = cipher_of_mode(job, decrypts);
    if (!cipher || job_int(job, 3) % AES_BLOCK_SIZE) return DECLINED;
    EACH_PIECE(piece, job_int(job, 3), 1) {
        cipher->run(&cipher->rounds, piece.count, job_bytes(job, 4, job_int(job, 5) + piece.start),
                    job_bytes(job, 1, job_int(job, 2) + piece.start));
    }
    return job_int(job, 3);
}

int64_t bulk_ecb_encrypt(const Job *job) { return run_on_blocks(job, false); }
int64_t bulk_ecb_decrypt(const Job *job) { return run_on_blocks(job, true); }

static uint8_t *chained_block(const Job *job) { return contents(FIELD_OF(job_object(job, 0), "r"), AES_BLOCK_SIZE); }

static int64_t chain(const Job *job, bool decrypts) {
    const Cipher *cipher = cipher_of_mode(job, decrypts);
    if (!cipher || job_int(job, 3) % AES_BLOCK_SIZE || !chained_block(job)) return DECLINED;
    EACH_PIECE(piece, job_int(job, 3), 1) {
        (decrypts ? imports.nettle_cbc_decrypt : imports.nettle_cbc_encrypt)(
            &cipher->rounds, cipher->run, AES_BLOCK_SIZE, chained_block(job), piece.count,
            job_bytes(job, 4, job_int(job, 5) + piece.start), job_bytes(job, 1, job_int(job, 2) + piece.start));
    }
    return job_int(job, 3);
}

int64_t bulk_cbc_encrypt(const Job *job) { return chain(job, false); }
int64_t bulk_cbc_decrypt(const Job *job) { return chain(job, true); }

// The object keeps the next counter, the last block of the key stream, and how much of that is used.
typedef struct {
    uint8_t *counter, *stream;
    int32_t *used;
} Counter;

static Counter counter_of(Ref mode) {
    size_t used = OFFSET_OF(mode, "used");
    return (Counter){contents(FIELD_OF(mode, "counter"), AES_BLOCK_SIZE),
                     contents(FIELD_OF(mode, "encryptedCounter"), AES_BLOCK_SIZE), used ? ref_data(mode, used) : NULL};
}

static void count_through(const Cipher *cipher, Counter state, const uint8_t *in, uint8_t *out, size_t count) {
    for (uint32_t used = *state.used; count; *state.used = (int32_t)used) {
        size_t taken = used < AES_BLOCK_SIZE ? 1 : align_down(count, AES_BLOCK_SIZE);
        if (used < AES_BLOCK_SIZE) {
            *out = *in ^ state.stream[used++];
        } else if (taken) {
            imports.nettle_ctr_crypt(&cipher->rounds, cipher->run, AES_BLOCK_SIZE, state.counter, taken, out, in);
        } else {
            imports.nettle_ctr_crypt(&cipher->rounds, cipher->run, AES_BLOCK_SIZE, state.counter, AES_BLOCK_SIZE,
                                     state.stream, (uint8_t[AES_BLOCK_SIZE]){0});
            used = 0;
        }
        in += taken, out += taken, count -= taken;
    }
}

int64_t bulk_ctr(const Job *job) {
    const Cipher *cipher = cipher_of_mode(job, false);
    Counter state = counter_of(job_object(job, 0));
    if (!cipher || !state.counter || !state.stream || !state.used) return DECLINED;
    EACH_PIECE(piece, job_int(job, 3), 1) {
        count_through(cipher, counter_of(job_object(job, 0)), job_bytes(job, 1, job_int(job, 2) + piece.start),
                      job_bytes(job, 4, job_int(job, 5) + piece.start), piece.count);
    }
    return job_int(job, 3);
}

// The library keeps a block as two longs.
static void swap_halves(void *to, const void *from) {
    for (int i = 0; i < 2; i++) ((uint64_t *)to)[i] = __builtin_bswap64(((const uint64_t *)from)[i]);
}

// Nettle gets its hash key by asking a cipher, and here that key is given.
static void give_hash_key(const void *halves, size_t length, uint8_t *to, const uint8_t *from) {
    swap_halves(to, halves);
}

int64_t bulk_ghash(const Job *job) {
    int64_t count = (int64_t)job_int(job, 2) * GCM_BLOCK_SIZE;
    if (!job_spans(job, 0, job_int(job, 1), count, 1) || !job_spans(job, 3, 0, 2, 8) || !job_spans(job, 4, 0, 2, 8))
        return DECLINED;
    struct gcm_key key;
    struct gcm_ctx context = {0};
    imports.nettle_gcm_set_key(&key, job_bytes(job, 4, 0), give_hash_key);
    swap_halves(&context.x, job_bytes(job, 3, 0));
    EACH_PIECE(piece, count, 1)
    imports.nettle_gcm_update(&context, &key, piece.count, job_bytes(job, 0, job_int(job, 1) + piece.start));
    swap_halves(job_bytes(job, 3, 0), &context.x);
    return 0;
}
