import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.Base64;
import java.util.Random;
import java.util.zip.Adler32;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;
import java.util.zip.Checksum;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.IvParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/** Methods that HotSpot has special code for. Each figure is the best time of a call, on 4,096 elements if it takes any. */
public class Library {
    static final int SIZE = 4096;
    static volatile long sink;

    interface Call {
        long with(int number) throws Exception;
    }

    static void measure(String name, Call call) throws Exception {
        double best = Double.MAX_VALUE;
        long end = System.nanoTime() + 400_000_000;
        for (int count = 16; System.nanoTime() < end; ) {
            long sum = 0, start = System.nanoTime();
            for (int i = 0; i < count; i++) sum += call.with(i);
            long took = System.nanoTime() - start;
            sink = sum;
            best = Math.min(best, (double) took / count);
            if (took < 1_000_000) count *= 2;
        }
        System.out.println("metric " + name + "_ns " + best);
    }

    static void measure(String name, Checksum sum, byte[] bytes, int length) throws Exception {
        measure(name, i -> {
            sum.update(bytes, 0, length);
            return sum.getValue();
        });
    }

    static void texts() throws Exception {
        String text = "abcdefgh".repeat(SIZE / 8), twin = new String(text.toCharArray()), wide = text.replace('a', '\u0430');
        char[] chars = text.toCharArray();
        byte[] bytes = text.getBytes(UTF_8);
        measure("compareTo", i -> text.compareTo(twin));
        measure("indexOf_char", i -> text.indexOf('z', i & 1));
        measure("indexOf_string", i -> text.indexOf("hello", i & 1));
        measure("indexOf_string_utf16", i -> wide.indexOf("hello", i & 1));
        measure("toCharArray", i -> text.toCharArray().length);
        measure("string_of_chars", i -> new String(chars).length());
        measure("utf8_encode", i -> text.getBytes(UTF_8).length);
        measure("utf8_decode", i -> new String(bytes, UTF_8).length());
    }

    static void ciphers(byte[] in, byte[] out) throws Exception {
        SecretKeySpec key = new SecretKeySpec(in, 0, 16, "AES");
        for (String mode : new String[] {"ECB", "CBC", "CTR"}) {
            Cipher cipher = Cipher.getInstance("AES/" + mode + "/NoPadding");
            cipher.init(Cipher.ENCRYPT_MODE, key, mode.equals("ECB") ? null : new IvParameterSpec(in, 0, 16));
            measure("AES_" + mode, i -> cipher.update(in, 0, SIZE, out));
        }
        Cipher sealing = Cipher.getInstance("AES/GCM/NoPadding");
        ByteBuffer nonce = ByteBuffer.allocate(12);
        measure("AES_GCM", i -> {
            sealing.init(Cipher.ENCRYPT_MODE, key, new GCMParameterSpec(128, nonce.putLong(0, nonce.getLong(0) + 1).array()));
            return sealing.doFinal(in, 0, SIZE, out);
        });
        for (String name : new String[] {"MD5", "SHA-1", "SHA-256", "SHA-512"}) {
            MessageDigest digest = MessageDigest.getInstance(name);
            measure(name, i -> digest.digest(in)[0]);
        }
    }

    public static void main(String[] args) throws Exception {
        Random random = new Random(1);
        byte[] in = new byte[SIZE], out = new byte[2 * SIZE];
        random.nextBytes(in);
        int[] ints = new int[SIZE], same = new int[SIZE];
        byte[] encoded = Base64.getEncoder().encode(in);
        ByteBuffer direct = ByteBuffer.allocateDirect(SIZE);
        BigInteger big = new BigInteger(2048, random).setBit(0), other = new BigInteger(2000, random);
        texts();
        measure("equals_ints", i -> Arrays.equals(ints, same) ? 1 : 0);
        measure("fill_ints", i -> {
            Arrays.fill(ints, i);
            return ints[7];
        });
        measure("CRC32", new CRC32(), in, SIZE);
        measure("CRC32_of_4", new CRC32(), in, 4);
        measure("CRC32C", new CRC32C(), in, SIZE);
        measure("CRC32C_direct", i -> {
            CRC32C sum = new CRC32C();
            sum.update(direct.clear());
            return sum.getValue();
        });
        measure("Adler32", new Adler32(), in, SIZE);
        measure("base64_encode", i -> Base64.getEncoder().encode(in, out));
        measure("base64_decode", i -> Base64.getDecoder().decode(encoded, out));
        ciphers(in, out);
        measure("multiply_2048_bits", i -> big.multiply(other).signum());
        measure("modPow_2048_bits", i -> other.modPow(BigInteger.valueOf(65537), big).signum());
        measure("fma", i -> (long) Math.fma(i, 0.5, 3));
        measure("exp", i -> (long) Math.exp((i & 1023) * 0.01));
        measure("log", i -> (long) Math.log(i + 1.5));
        measure("pow", i -> (long) Math.pow(i + 1.5, 1.3));
        measure("sin", i -> (long) (9 * Math.sin((i & 1023) * 0.01)));
        measure("cbrt", i -> (long) Math.cbrt(i + 1.5));
        measure("currentTimeMillis", i -> System.currentTimeMillis());
        System.out.println("check " + encoded.length);
    }
}
