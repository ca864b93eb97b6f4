// Library methods that the interpreter or the compiler treats specially. Method.intrinsic is set as a boot class is
// defined. A descriptor need only start as given, and NULL matches any. In a name, * stands for a type as Unsafe spells
// it, and + for any ending.
#pragma once

#include "classloading/class.h"

// clang-format off
#define EACH_INTRINSIC(X) \
    X(INVOKE_BASIC,      "java/lang/invoke/MethodHandle", "invokeBasic", NULL) \
    X(LINK_TO_VIRTUAL,   "java/lang/invoke/MethodHandle", "linkToVirtual", NULL) \
    X(LINK_TO_STATIC,    "java/lang/invoke/MethodHandle", "linkToStatic", NULL) \
    X(LINK_TO_SPECIAL,   "java/lang/invoke/MethodHandle", "linkToSpecial", NULL) \
    X(LINK_TO_INTERFACE, "java/lang/invoke/MethodHandle", "linkToInterface", NULL) \
    X(LINK_TO_NATIVE,    "java/lang/invoke/MethodHandle", "linkToNative", NULL) \
    X(RUN_WITH_BINDINGS, "java/lang/Thread", "runWith", NULL) \
    X(RUN_WITH_SNAPSHOT, "java/lang/ScopedValue$Carrier", "runWith", NULL) \
    X(EXECUTE_PRIVILEGED, "java/security/AccessController", "executePrivileged", NULL) \
    X(CLOSE_CLASS_PATH, "jdk/internal/loader/URLClassPath", "closeLoaders", NULL) \
    X(OBJECT_CONSTRUCTOR, "java/lang/Object", "<init>", NULL) \
    X(GET_CLASS, "java/lang/Object", "getClass", NULL) \
    X(HASH_CODE, "java/lang/Object", "hashCode", NULL) \
    X(CLONE, "java/lang/Object", "clone", NULL) \
    X(IDENTITY_HASH_CODE, "java/lang/System", "identityHashCode", NULL) \
    X(ARRAY_COPY, "java/lang/System", "arraycopy", NULL) \
    X(NANO_TIME, "java/lang/System", "nanoTime", NULL) \
    X(CURRENT_TIME, "java/lang/System", "currentTimeMillis", NULL) \
    X(CURRENT_THREAD, "java/lang/Thread", "currentThread", NULL) \
    X(CURRENT_CARRIER, "java/lang/Thread", "currentCarrierThread", NULL) \
    X(SET_CURRENT_THREAD, "java/lang/Thread", "setCurrentThread", NULL) \
    X(SCOPED_VALUE_CACHE, "java/lang/Thread", "scopedValueCache", NULL) \
    X(SET_SCOPED_VALUE_CACHE, "java/lang/Thread", "setScopedValueCache", NULL) \
    X(TELL_DEBUGGER, "java/lang/VirtualThread", "notifyJvmti+", NULL) \
    X(IS_INSTANCE, "java/lang/Class", "isInstance", NULL) \
    X(IS_ASSIGNABLE_FROM, "java/lang/Class", "isAssignableFrom", NULL) \
    X(IS_ARRAY, "java/lang/Class", "isArray", NULL) \
    X(IS_PRIMITIVE, "java/lang/Class", "isPrimitive", NULL) \
    X(IS_INTERFACE, "java/lang/Class", "isInterface", NULL) \
    X(GET_SUPERCLASS, "java/lang/Class", "getSuperclass", NULL) \
    X(GET_MODIFIERS, "java/lang/Class", "getModifiers", NULL) \
    X(GET_CALLER_CLASS, "jdk/internal/reflect/Reflection", "getCallerClass", NULL) \
    X(NEW_ARRAY, "java/lang/reflect/Array", "newArray", NULL) \
    X(ARRAY_LENGTH, "java/lang/reflect/Array", "getLength", NULL) \
    X(REFERS_TO, "java/lang/ref/Reference", "refersTo0", NULL) \
    X(IS_COMPILE_CONSTANT, "java/lang/invoke/MethodHandleImpl", "isCompileConstant", NULL) \
    X(PROFILE_BOOLEAN, "java/lang/invoke/MethodHandleImpl", "profileBoolean", NULL) \
    X(STRING_EQUALS, "java/lang/StringLatin1", "equals", NULL) \
    X(GET_CHAR, "java/lang/StringUTF16", "getChar", NULL) \
    X(PUT_CHAR, "java/lang/StringUTF16", "putChar", NULL) \
    X(MIN, "java/lang/Math", "min", NULL) \
    X(MAX, "java/lang/Math", "max", NULL) \
    X(ABS, "java/lang/Math", "abs", NULL) \
    X(SQRT, "java/lang/Math", "sqrt", NULL) \
    X(FLOOR, "java/lang/Math", "floor", NULL) \
    X(CEIL, "java/lang/Math", "ceil", NULL) \
    X(RINT, "java/lang/Math", "rint", NULL) \
    X(MULTIPLY_HIGH, "java/lang/Math", "multiplyHigh", NULL) \
    X(FMA, "java/lang/Math", "fma", NULL) \
    X(POW, "java/lang/StrictMath", "pow", NULL) \
    X(EXP, "java/lang/StrictMath", "exp", NULL) \
    X(STRICT_SQRT, "java/lang/StrictMath", "sqrt", NULL) \
    X(SIN, "java/lang/StrictMath", "sin", NULL) \
    X(COS, "java/lang/StrictMath", "cos", NULL) \
    X(TAN, "java/lang/StrictMath", "tan", NULL) \
    X(ASIN, "java/lang/StrictMath", "asin", NULL) \
    X(ACOS, "java/lang/StrictMath", "acos", NULL) \
    X(ATAN, "java/lang/StrictMath", "atan", NULL) \
    X(ATAN2, "java/lang/StrictMath", "atan2", NULL) \
    X(LOG, "java/lang/StrictMath", "log", NULL) \
    X(LOG10, "java/lang/StrictMath", "log10", NULL) \
    X(LOG1P, "java/lang/StrictMath", "log1p", NULL) \
    X(EXPM1, "java/lang/StrictMath", "expm1", NULL) \
    X(SINH, "java/lang/StrictMath", "sinh", NULL) \
    X(COSH, "java/lang/StrictMath", "cosh", NULL) \
    X(TANH, "java/lang/StrictMath", "tanh", NULL) \
    X(FLOAT_TO_BITS, "java/lang/Float", "floatToRawIntBits", NULL) \
    X(BITS_TO_FLOAT, "java/lang/Float", "intBitsToFloat", NULL) \
    X(DOUBLE_TO_BITS, "java/lang/Double", "doubleToRawLongBits", NULL) \
    X(BITS_TO_DOUBLE, "java/lang/Double", "longBitsToDouble", NULL) \
    X(INT_BIT_COUNT, "java/lang/Integer", "bitCount", NULL) \
    X(INT_LEADING_ZEROS, "java/lang/Integer", "numberOfLeadingZeros", NULL) \
    X(INT_TRAILING_ZEROS, "java/lang/Integer", "numberOfTrailingZeros", NULL) \
    X(INT_REVERSE_BYTES, "java/lang/Integer", "reverseBytes", NULL) \
    X(INT_ROTATE_LEFT, "java/lang/Integer", "rotateLeft", NULL) \
    X(INT_ROTATE_RIGHT, "java/lang/Integer", "rotateRight", NULL) \
    X(LONG_BIT_COUNT, "java/lang/Long", "bitCount", NULL) \
    X(LONG_LEADING_ZEROS, "java/lang/Long", "numberOfLeadingZeros", NULL) \
    X(LONG_TRAILING_ZEROS, "java/lang/Long", "numberOfTrailingZeros", NULL) \
    X(LONG_REVERSE_BYTES, "java/lang/Long", "reverseBytes", NULL) \
    X(LONG_ROTATE_LEFT, "java/lang/Long", "rotateLeft", NULL) \
    X(LONG_ROTATE_RIGHT, "java/lang/Long", "rotateRight", NULL) \
    X(UNSAFE_GET, "jdk/internal/misc/Unsafe", "get*", "(Ljava/lang/Object;J") \
    X(UNSAFE_GET_UNALIGNED, "jdk/internal/misc/Unsafe", "get*Unaligned", "(Ljava/lang/Object;J") \
    X(UNSAFE_GET_VOLATILE, "jdk/internal/misc/Unsafe", "get*Volatile", "(Ljava/lang/Object;J") \
    X(UNSAFE_PUT, "jdk/internal/misc/Unsafe", "put*", "(Ljava/lang/Object;J") \
    X(UNSAFE_PUT_UNALIGNED, "jdk/internal/misc/Unsafe", "put*Unaligned", "(Ljava/lang/Object;J") \
    X(UNSAFE_PUT_RELEASE, "jdk/internal/misc/Unsafe", "put*Release", "(Ljava/lang/Object;J") \
    X(UNSAFE_PUT_OPAQUE, "jdk/internal/misc/Unsafe", "put*Opaque", "(Ljava/lang/Object;J") \
    X(UNSAFE_PUT_VOLATILE, "jdk/internal/misc/Unsafe", "put*Volatile", "(Ljava/lang/Object;J") \
    X(UNSAFE_COMPARE_AND_SET, "jdk/internal/misc/Unsafe", "compareAndSet*", "(Ljava/lang/Object;J") \
    X(UNSAFE_COMPARE_AND_EXCHANGE, "jdk/internal/misc/Unsafe", "compareAndExchange*", "(Ljava/lang/Object;J") \
    X(UNSAFE_GET_AND_ADD, "jdk/internal/misc/Unsafe", "getAndAdd*", "(Ljava/lang/Object;J") \
    X(UNSAFE_GET_AND_SET, "jdk/internal/misc/Unsafe", "getAndSet*", "(Ljava/lang/Object;J") \
    X(UNSAFE_LOAD_FENCE, "jdk/internal/misc/Unsafe", "loadFence", NULL) \
    X(UNSAFE_STORE_FENCE, "jdk/internal/misc/Unsafe", "storeFence", NULL) \
    X(UNSAFE_FULL_FENCE, "jdk/internal/misc/Unsafe", "fullFence", NULL) \
    X(UNSAFE_ALLOCATE_INSTANCE, "jdk/internal/misc/Unsafe", "allocateInstance", NULL) \
    /* From here to GHASH, see vm/compiler/bulk/. */ \
    X(LATIN1_COMPARE, "java/lang/StringLatin1", "compareTo", "([B[B)") \
    X(UTF16_COMPARE, "java/lang/StringUTF16", "compareTo", "([B[B)") \
    X(LATIN1_FIND_CHAR, "java/lang/StringLatin1", "indexOfChar", "([BIII)") \
    X(UTF16_FIND_CHAR, "java/lang/StringUTF16", "indexOfChar", "([BIII)") \
    X(LATIN1_FIND, "java/lang/StringLatin1", "indexOf", "([BI[BII)") \
    X(UTF16_FIND, "java/lang/StringUTF16", "indexOf", "([BI[BII)") \
    X(UTF16_FIND_LATIN1, "java/lang/StringUTF16", "indexOfLatin1", "([BI[BII)") \
    X(INFLATE_TO_CHARS, "java/lang/StringLatin1", "inflate", "([BI[CII)") \
    X(INFLATE_TO_BYTES, "java/lang/StringLatin1", "inflate", "([BI[BII)") \
    X(COMPRESS_CHARS, "java/lang/StringUTF16", "compress", "([CI[BII)") \
    X(COMPRESS_BYTES, "java/lang/StringUTF16", "compress", "([BI[BII)") \
    X(UTF16_GET_CHARS, "java/lang/StringUTF16", "getChars", "([BII[CI)") \
    X(ENCODE_LATIN1_BYTES, "java/lang/StringCoding", "implEncodeISOArray", "([BI[BII)") \
    X(ENCODE_LATIN1_CHARS, "sun/nio/cs/ISO_8859_1$Encoder", "implEncodeISOArray", "([CI[BII)") \
    X(ENCODE_ASCII, "java/lang/StringCoding", "implEncodeAsciiArray", "([CI[BII)") \
    X(HAS_NEGATIVES, "java/lang/StringCoding", "hasNegatives", "([BII)") \
    X(COUNT_POSITIVES, "java/lang/StringCoding", "countPositives", "([BII)") \
    X(MISMATCH, "jdk/internal/util/ArraysSupport", "mismatch", NULL) \
    X(FILL, "java/util/Arrays", "fill", NULL) \
    X(BASE64_ENCODE, "java/util/Base64$Encoder", "encodeBlock", "([BII[BIZ)") \
    X(BASE64_DECODE, "java/util/Base64$Decoder", "decodeBlock", "([BII[BIZ") \
    X(CRC32_BYTE, "java/util/zip/CRC32", "update", "(II)") \
    X(CRC32, "java/util/zip/CRC32", "updateBytes0", "(I[BII)") \
    X(CRC32C_DIRECT, "java/util/zip/CRC32C", "updateDirectByteBuffer", "(IJII)") \
    X(CRC32C, "java/util/zip/CRC32C", "updateBytes", "(I[BII)") \
    X(ADLER32, "java/util/zip/Adler32", "updateBytes", "(I[BII)") \
    X(BIG_MULTIPLY, "java/math/BigInteger", "implMultiplyToLen", "([II[II[I)") \
    X(BIG_SQUARE, "java/math/BigInteger", "implSquareToLen", "([II[II)") \
    X(MONTGOMERY_MULTIPLY, "java/math/BigInteger", "implMontgomeryMultiply", "([I[I[IIJ[I)") \
    X(MONTGOMERY_SQUARE, "java/math/BigInteger", "implMontgomerySquare", "([I[IIJ[I)") \
    X(MD5, "sun/security/provider/MD5", "implCompress0", "([BI)") \
    X(SHA1, "sun/security/provider/SHA", "implCompress0", "([BI)") \
    X(SHA256, "sun/security/provider/SHA2", "implCompress0", "([BI)") \
    X(SHA512, "sun/security/provider/SHA5", "implCompress0", "([BI)") \
    X(AES_ENCRYPT, "com/sun/crypto/provider/AESCrypt", "implEncryptBlock", "([BI[BI)") \
    X(AES_DECRYPT, "com/sun/crypto/provider/AESCrypt", "implDecryptBlock", "([BI[BI)") \
    X(ECB_ENCRYPT, "com/sun/crypto/provider/ElectronicCodeBook", "implECBEncrypt", "([BII[BI)") \
    X(ECB_DECRYPT, "com/sun/crypto/provider/ElectronicCodeBook", "implECBDecrypt", "([BII[BI)") \
    X(CBC_ENCRYPT, "com/sun/crypto/provider/CipherBlockChaining", "implEncrypt", "([BII[BI)") \
    X(CBC_DECRYPT, "com/sun/crypto/provider/CipherBlockChaining", "implDecrypt", "([BII[BI)") \
    X(CTR, "com/sun/crypto/provider/CounterMode", "implCrypt", "([BII[BI)") \
    X(GHASH, "com/sun/crypto/provider/GHASH", "processBlocks", "([BII[J[J)") \
    X(REACHABILITY_FENCE, "java/lang/ref/Reference", "reachabilityFence", NULL)
// clang-format on

typedef enum {
    NO_INTRINSIC,
#define X(identifier, class_name, name, descriptor) INTRINSIC_##identifier,
    EACH_INTRINSIC(X)
#undef X
        INTRINSIC_COUNT
} Intrinsic;

void intrinsics_mark(Class *boot_class);

// Math may differ from StrictMath in the last bit, so its calls of these two go to the C library, which is faster. By
// whatever route Math is called, and in whichever tier, the result is the same.
bool intrinsics_may_round_freely(const Method *caller, const Method *callee);
double intrinsics_pow(double base, double exponent);

// Only the interpreter watches methods, and access control reads the locals of executePrivileged().
static inline bool method_stays_interpreted(const Method *method) {
    return method->access & ACC_WATCHED || method->intrinsic == INTRINSIC_EXECUTE_PRIVILEGED;
}
