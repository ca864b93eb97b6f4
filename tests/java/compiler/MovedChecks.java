// flags: -Xmx32m
/** A check that is moved ahead of its loop, or dropped, must still fail in the right iteration, and only there. */
public class MovedChecks {
    static final class Box { int value = 3; }

    static final long[] LONGS = {1};
    static int written;

    static int window(int[] array, int from, int to) {
        int sum = 0;
        for (int i = from; i < to; i++) {
            written = i;
            sum += array[i - 1] + array[i] + array[i + 2];
            if (sum > 1000) break;
        }
        return sum;
    }

    static int behindTests(Object object, int[] array, int index, int turns) {
        int sum = 0;
        for (int i = 0; i < turns; i++) {
            if (!(object instanceof Box box)) return sum - 1;
            sum += box.value;
            if (index < 0 || index >= array.length) return sum - 2;
            sum += array[index];
            if (array.length < 5) return sum - 3;
            sum += array[4];
        }
        return sum;
    }

    static int nearOverflow(int[] array, int from, int to) {
        int sum = 0;
        for (int i = from; i < to; i++) sum += array[i + Integer.MAX_VALUE];
        return sum;
    }

    static int changedInside(int turns) {
        Box box = new Box();
        int sum = 0;
        for (int i = 0; i < turns; i++) {
            sum += box.value;
            box.value += i;
        }
        return sum + box.value;
    }

    // Only the compiler's later passes find that `factor` and `shift` are constants.
    static int lateConstants(int[] array, int start, boolean never) {
        int factor = 7, shift = 32, sum = 0;
        for (int round = 0; round < 2; round++) {
            for (int i = start >>> shift; i < array.length; i++) sum += factor * (array[i] + round);
            if (never) { factor++; shift++; }
        }
        return sum;
    }

    // The check of such a constant stays in its loop once it has failed ahead of it. Then so must the load.
    static long lateIndex(int turns, boolean never) {
        long sum = 0;
        int index = Integer.MAX_VALUE - 2;
        for (int round = 0; round < 2; round++) {
            for (int i = 0; i < turns; i++) sum += LONGS[index];
            if (never) index++;
        }
        return sum;
    }

    static long lateLength(int turns, boolean never) {
        long sum = 0;
        int length = 20;
        for (int round = 0; round < 2; round++) {
            long[] array = new long[length];
            for (int i = 0; i < turns; i++) sum += array[Integer.MAX_VALUE >> 4];
            if (never) length++;
        }
        return sum;
    }

    public static void main(String[] args) {
        int[] small = {1, 2, 3}, large = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10}, stopping = {1, 2000, 3, 4};
        Object[] objects = {new Box(), new Box(), "text", null};
        Digest windows = new Digest(), tests = new Digest(), overflows = new Digest();
        for (int i = 0; i < 40_000; i++) {
            boolean isWarm = i > 30_000;
            try {
                windows.add(isWarm ? window(i % 5 == 0 ? stopping : large, i % 4, i % 13) : window(large, 1, 8));
            } catch (ArrayIndexOutOfBoundsException e) {
                windows.add(written);
            }
            tests.add(behindTests(objects[i % 4], i % 3 == 0 ? small : large, i % 7 == 0 ? 1 << 30 : i % 3, i % 5));
            tests.add(changedInside(i % 5));
            try {
                tests.add(lateConstants(large, isWarm && i % 100 == 0 ? -2 : 1, false));
            } catch (ArrayIndexOutOfBoundsException e) {
                tests.add(-1);
            }
            try {
                tests.add(i % 2 == 0 ? lateIndex(i % 100 == 0 ? 1 : 0, false) : lateLength(i % 100 == 1 ? 1 : 0, false));
            } catch (ArrayIndexOutOfBoundsException e) {
                tests.add(e.getMessage().hashCode());
            }
            try {
                int from = -Integer.MAX_VALUE;
                overflows.add(isWarm ? nearOverflow(small, i % 2 == 0 ? from : 1, 3) : nearOverflow(small, from, from + 3));
            } catch (ArrayIndexOutOfBoundsException e) {
                overflows.add(e.getMessage().hashCode());
            }
        }
        windows.print("windows");
        tests.print("tests");
        overflows.print("overflows");
    }
}
