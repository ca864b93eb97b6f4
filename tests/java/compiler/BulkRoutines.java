import static java.nio.charset.StandardCharsets.*;

import java.math.BigInteger;
import java.nio.*;
import java.security.MessageDigest;
import java.util.*;
import java.util.zip.*;
import javax.crypto.Cipher;
import javax.crypto.spec.*;

/** The library's loops that run as C routines: at each length and offset up to a few vectors, across pieces, and out of range. */
public class BulkRoutines {
    static final int LONG = 150_001;
    static final Random RANDOM = new Random(1);
    static final byte[] BYTES = new byte[LONG + 40], ONES = new byte[BYTES.length];
    static final ByteBuffer DIRECT = ByteBuffer.allocateDirect(BYTES.length);
    static Digest digest;

    interface Use {
        void with(int offset, int length) throws Exception;
    }

    static void check(String name, int longest, int offsets, Use use) throws Exception {
        digest = new Digest();
        for (int length = 0; length <= longest; length++) for (int offset = 0; offset < offsets; offset++) use.with(offset, length);
        use.with(3, LONG);
        use.with(1, 37);
        digest.print(name);
    }

    static void add(byte[] bytes) { digest.add(Arrays.hashCode(bytes)); }

    static void addFailure(Runnable use) {
        try {
            use.run();
        } catch (RuntimeException e) {
            digest.add(e.getClass().getName().hashCode());
        }
    }

    static String text(int length, char filler, int place, char odd) {
        char[] chars = new char[length];
        for (int i = 0; i < length; i++) chars[i] = (char) (filler + (BYTES[i] & 3));
        if (place >= 0 && place < length) chars[place] = odd;
        return new String(chars);
    }

    static void searches(int offset, int length) {
        for (char filler : new char[] {'a', '\u0430'}) {
            String plain = text(length, filler, -1, ' '), odd = text(length, filler, length - 1 - offset, '\u00e9');
            digest.add(plain.compareTo(odd)).add(odd.compareTo(plain)).add(plain.compareTo(plain.substring(0, length / 2)));
            digest.add(odd.indexOf('\u00e9')).add(odd.indexOf(filler, offset)).add(plain.indexOf('\u00e9', offset));
            digest.add(odd.indexOf(odd.substring(Math.max(0, length - 3 - offset)))).add(odd.indexOf("abca", offset)).add(odd.indexOf("\u00e9a", 1));
        }
        digest.add("a".repeat(length).concat("ba").indexOf("a".repeat(Math.min(length / 3, 40)) + "ba"));
    }

    static void codings(int offset, int length) {
        for (char odd : new char[] {'z', '\u00e9', '\u0430'}) {
            String text = text(length, 'a', length - 1 - offset, odd);
            char[] chars = new char[length + offset + 1];
            text.getChars(0, length, chars, offset);
            digest.add(Arrays.hashCode(chars)).add(new String(chars, offset, length).hashCode());
            digest.add(new StringBuilder("\u0430".repeat(offset)).append(text).substring(offset).hashCode());
            digest.add(new String(text.getBytes(UTF_8), UTF_8).hashCode());
            add(text.getBytes(ISO_8859_1));
            for (var charset : List.of(US_ASCII, ISO_8859_1, UTF_8)) digest.add(charset.encode(CharBuffer.wrap(chars, offset, length)).hashCode());
        }
    }

    static void arrays(int offset, int length) {
        int end = offset + length, size = end + 2;
        byte[] bytes = new byte[size];
        char[] chars = new char[size];
        int[] ints = new int[size];
        long[] longs = new long[size];
        float[] floats = new float[size];
        double[] doubles = new double[size];
        boolean[] truths = new boolean[size];
        Arrays.fill(bytes, offset, end, (byte) -length);
        Arrays.fill(chars, offset, end, (char) -258);
        Arrays.fill(ints, offset, end, -0x1020304);
        Arrays.fill(longs, offset, end, -0x102030405060708L);
        Arrays.fill(floats, offset, end, -1.1f);
        Arrays.fill(doubles, -1.1);
        Arrays.fill(truths, offset, end, true);
        digest.add(Arrays.deepHashCode(new Object[] {bytes, chars, ints, longs, floats, doubles, truths}));
        digest.add(Arrays.mismatch(bytes, offset, size - 1, bytes, offset + 1, size)).add(Arrays.compare(chars, offset, end, chars, 1, size));
        digest.add(Arrays.mismatch(ints, offset, size - 1, ints, offset + 1, size)).add(Arrays.mismatch(longs, new long[size]));
        digest.add(Arrays.equals(longs, longs.clone())).add(Arrays.mismatch(truths, new boolean[size]));
        if (length % 16 != 15) return;
        addFailure(() -> Arrays.fill(ints, offset - 2, length * 2, 1));
        addFailure(() -> Arrays.fill(bytes, length, offset, (byte) 1));
        addFailure(() -> Arrays.fill((long[]) null, 1));
    }

    static void checksums(int offset, int length) {
        for (Checksum sum : List.of(new CRC32(), new CRC32C(), new Adler32())) {
            sum.update(length - 50);
            sum.update(BYTES, offset, length);
            sum.update(DIRECT.limit(offset + length).position(offset));
            sum.update(ONES, offset, length);
            digest.add(sum.getValue());
        }
    }

    static void base64(int offset, int length) {
        byte[] bytes = Arrays.copyOfRange(BYTES, offset, offset + length), text = Base64.getEncoder().encode(bytes);
        add(text);
        add(Base64.getDecoder().decode(text));
        add(Base64.getUrlDecoder().decode(Base64.getUrlEncoder().withoutPadding().encode(bytes)));
        add(Base64.getMimeDecoder().decode(Base64.getMimeEncoder().encode(bytes)));
        if (length > 0) text[offset % 2 == 0 ? length - 1 : length / 2] = (byte) (offset * 100);
        addFailure(() -> add(Base64.getDecoder().decode(text)));
    }

    static void products(int offset, int length) {
        int bits = Math.min(length, 600) * 32;
        BigInteger one = offset == 0 ? BigInteger.ONE.shiftLeft(bits).subtract(BigInteger.ONE) : new BigInteger(bits, RANDOM);
        BigInteger other = new BigInteger(1 + offset * 29, RANDOM), modulus = one.setBit(0);
        digest.add(one.multiply(other).hashCode()).add(one.multiply(one).hashCode()).add(one.multiply(modulus).hashCode());
        digest.add(one.shiftRight(1).modPow(other.shiftRight(offset * 25), modulus).hashCode());
    }

    static void digests(int offset, int length) throws Exception {
        for (String name : List.of("MD5", "SHA-1", "SHA-224", "SHA-256", "SHA-384", "SHA-512")) {
            MessageDigest sum = MessageDigest.getInstance(name);
            sum.update(BYTES, offset, length);
            add(sum.digest());
        }
    }

    static void ciphers(int offset, int length) throws Exception {
        byte[] start = new byte[16];
        Arrays.fill(start, offset, 16, (byte) -1); // So that the counter carries.
        for (String name : List.of("AES/ECB/PKCS5Padding", "AES/CBC/PKCS5Padding", "AES/CTR/NoPadding", "AES/GCM/NoPadding", "DESede/CTR/NoPadding")) {
            boolean isAes = name.startsWith("AES");
            SecretKeySpec key = new SecretKeySpec(BYTES, length % 7, isAes ? 16 + offset % 3 * 8 : 24, name.split("/")[0]);
            var parameters = name.contains("ECB") ? null : name.contains("GCM") ? new GCMParameterSpec(128, start) : new IvParameterSpec(start, 0, isAes ? 16 : 8);
            Cipher cipher = Cipher.getInstance(name);
            cipher.init(Cipher.ENCRYPT_MODE, key, parameters);
            byte[] text = new byte[length + 64];
            int size = cipher.update(BYTES, offset, length / 3, text, 1);
            size += cipher.doFinal(BYTES, offset + length / 3, length - length / 3, text, 1 + size);
            add(text);
            cipher.init(Cipher.DECRYPT_MODE, key, parameters);
            add(Arrays.copyOfRange(text, offset % 2, offset % 2 + cipher.doFinal(text, 1, size, text, offset % 2)));
        }
    }

    public static void main(String[] args) throws Exception {
        RANDOM.nextBytes(BYTES);
        DIRECT.put(BYTES);
        Arrays.fill(ONES, (byte) -1);
        check("searches", 70, 17, BulkRoutines::searches);
        check("codings", 70, 17, BulkRoutines::codings);
        check("arrays", 70, 17, BulkRoutines::arrays);
        check("checksums", 800, 17, BulkRoutines::checksums);
        check("base64", 130, 4, BulkRoutines::base64);
        check("products", 70, 4, BulkRoutines::products);
        check("digests", 270, 2, BulkRoutines::digests);
        check("ciphers", 100, 4, BulkRoutines::ciphers);
    }
}
