import java.util.Arrays;
import java.util.Random;

/** Loops that get a strip of vector steps or lose their range checks, and near misses that must not. */
public class VectorLoops {
    static final Random RANDOM = new Random(2);
    static final Digest DIGEST = new Digest();

    static void ints(int[] to, int[] a, int[] b, int n, int k) {
        for (int i = 0; i < n; i++) to[i] = (a[i] * k - b[i] ^ 0x55) + (a[i] << 35) + (b[i] >> 3 | a[i] >>> 7 & k);
        for (int i = 1; i < n; i++) to[i] = a[i - 1] + b[i]; // `to` may be `a`.
        for (int i = 1; i < n; i++) to[i] += to[i - 1];
        for (int i = -3; i <= n - 4; i++) b[i + 3] = a[i + 3] + 1;
        for (int i = 0; i < n; i++) to[i] += i;
        for (int i = 0; i < n; i++) to[i] = (byte) a[i] + (char) b[i];
        for (int i = n - 1; i >= 0; i--) b[i] = b[i] * 3 + a[i];
        for (int i = n; i > 0; i--) a[i - 1] ^= to[i - 1];
    }

    static void narrow(byte[] bytes, short[] shorts, char[] chars, boolean[] truths, int n, int k) {
        for (int i = 0; i < n; i++) bytes[i] = (byte) (bytes[i] + k ^ 0x1234);
        for (int i = 0; i < n; i++) bytes[i] >>= 1;
        for (int i = 0; i < n; i++) shorts[i] = (short) (shorts[i] * k + (bytes[i] << 3) + (chars[i] << 20));
        for (int i = 0; i < n; i++) chars[i] = (char) (shorts[i] - (bytes[i] & 255));
        for (int i = 0; i < n; i++) chars[i] += (byte) shorts[i];
        for (int i = 0; i < n; i++) shorts[i] >>>= 2;
        for (int i = 1; i < n; i++) truths[i] = (k & 1) == 0;
    }

    static void floats(float[] floats, double[] doubles, double[] more, long[] longs, int[] ints, int n, double k) {
        for (int i = 0; i < n; i++) floats[i] = (floats[i] + 0.1f) / (float) k - floats[i] * 0.5f;
        for (int i = 1; i < n - 1; i++) more[i] = Math.sqrt(doubles[i - 1] * doubles[i + 1]) - k / doubles[i];
        for (int i = 0; i < n; i++) doubles[i] += floats[i];
        for (int i = 0; i < n; i++) floats[i] += ints[i];
        for (int i = 0; i < n; i++) longs[i] = (longs[i] << 65 ^ longs[i] >>> 9) + ints[i] - 0x123456789L;
        for (int i = 0; i < n; i++) longs[i] += ints[i] * ints[i] + (longs[i] >> 3);
        for (int i = 0; i < n; i++) longs[i] += (int) longs[i];
    }

    static void sums(int[] ints, byte[] bytes, char[] chars, long[] longs, double[] doubles, int n) {
        int dot = 1, small = 0, running = 0, halves = 0;
        long wide = 0, unsigned = 0, whole = 5;
        double inOrder = 0;
        for (int i = 0; i < n; i++) dot += ints[i] * bytes[i];
        for (int i = 0; i < n; i++) small = (bytes[i] & 255) + small;
        for (int i = 0; i < n; i++) ints[i] = running += ints[i];
        for (int i = 0; i < n; i++) halves += (int) longs[i];
        for (int i = 0; i < n; i++) wide += ints[i];
        for (int i = 0; i < n; i++) unsigned += chars[i];
        for (int i = 0; i < n; i++) whole += longs[i] ^ bytes[i];
        for (int i = 0; i < n; i++) inOrder += doubles[i];
        DIGEST.add(dot).add(small).add(running).add(halves).add(wide).add(unsigned).add(whole).add(inOrder).add(Math.abs(dot) % (n + 0.0));
    }

    static int overrun(int[] numbers, int low, int high) {
        int sum = 0;
        try {
            for (int i = low; i <= high; i++) sum += numbers[i];
            for (int i = high; i >= low; i--) sum = sum * 3 + numbers[i - 1];
            for (int i = high + 1; i > low; i--) sum = sum * 5 + numbers[i];
        } catch (ArrayIndexOutOfBoundsException e) {
            return sum + e.getMessage().hashCode();
        }
        return sum;
    }

    public static void main(String[] args) {
        for (int round = 0; round < 500; round++) {
            int n = round % 250 == 249 ? 9000 : 130 - round % 131, size = n + 1;
            int[] a = RANDOM.ints(size).toArray(), b = RANDOM.ints(size).toArray(), to = round % 3 == 0 ? a : new int[size];
            long[] longs = RANDOM.longs(size).toArray();
            double[] doubles = RANDOM.doubles(size, -0.1, 9).toArray(), more = round % 4 == 0 ? doubles : new double[size];
            byte[] bytes = new byte[size];
            short[] shorts = new short[size];
            char[] chars = new char[size];
            float[] floats = new float[size];
            boolean[] truths = new boolean[size];
            for (int i = 0; i < size; i++) floats[i] = bytes[i] = (byte) (shorts[i] = (short) (chars[i] = (char) a[i]));
            sums(a, bytes, chars, longs, doubles, n);
            ints(to, a, b, n, RANDOM.nextInt());
            narrow(bytes, shorts, chars, truths, n, RANDOM.nextInt());
            floats(floats, doubles, more, longs, b, n, round % 7);
            DIGEST.add(overrun(a, round > 300 ? round % 3 - 1 : 1, round > 400 && round % 5 == 0 ? Integer.MAX_VALUE : n - 1 + (round > 350 ? round % 3 : 0)));
            DIGEST.add(Arrays.deepHashCode(new Object[] {a, b, to, longs, doubles, more, bytes, shorts, chars, floats, truths}));
            if (round % 50 == 49) DIGEST.print("round " + round);
        }
    }
}
