import java.lang.invoke.*;
import java.lang.reflect.Field;

/**
 * Work that compiled code leaves out: exceptions that nobody reads, locks, loops that do nothing, and the search for a
 * caller.
 */
public class Shortcuts {
    static final Object[] OBJECTS = {"a", 1, null, "b"}, STRINGS = new String[1];
    static final int[] NUMBERS = {0, 1};
    static final MutableCallSite SITE = new MutableCallSite(MethodHandles.constant(int.class, 0));
    static final MethodHandle CALL = SITE.dynamicInvoker();
    private static int secret = 5;
    static int finallyCount;

    static int fail(int i) {
        STRINGS[0] = OBJECTS[i >> 4 & 3];
        return ((String) OBJECTS[i & 3]).length() + 7 / NUMBERS[i >> 2 & 3];
    }

    static int eachKind(int i) {
        int progress = 0;
        try {
            progress = 10;
            progress += NUMBERS[i >> 6 & 3];
            progress += 100 + fail(i);
        } catch (NullPointerException | ArrayStoreException ignored) {
            return progress + 1;
        } catch (IndexOutOfBoundsException ignored) {
            return progress + 2;
        } catch (ArithmeticException read) {
            return read.getMessage().length();
        } catch (RuntimeException ignored) {
            return progress + 4;
        }
        return progress;
    }

    static synchronized int failLocked(int i) { return NUMBERS[i & 3]; }

    static int behindFinallyAndLocks(int i) {
        try {
            try {
                if (i % 3 == 0) return NUMBERS[i & 3];
            } finally {
                finallyCount++;
            }
            return failLocked(i);
        } catch (Exception ignored) {
            return Thread.holdsLock(Shortcuts.class) ? -1 : 9;
        }
    }

    static int untilTheEnd(int[] numbers) {
        int sum = 0;
        for (int round = 0; round < 3; round++) {
            try {
                for (int i = round; ; i++) sum += numbers[i];
            } catch (ArrayIndexOutOfBoundsException ignored) {
                sum *= 3;
            }
        }
        return sum;
    }

    static long idle(int from, int to, long step) {
        int unused = 1, i = from, ticks = 7;
        long total = 0, squares = 0;
        for (; i < to; i++, ticks -= 3, total += step) unused = unused * 31 + i;
        for (long down = to; down > from; down--) ticks += from;
        for (int j = from; j < to; j++) squares += (long) j * j;
        return total + i + ticks + squares;
    }

    static long idleBySteps(int from, int to) {
        int up = from, down = to, ticks = 0, unused = 0;
        for (; up <= to; up++) ticks += 2;
        for (; down >= from; down -= 7) ticks += 5;
        for (int i = from; i < to; i += 3) ticks++;
        for (int i = from; i < to; i++)
            for (int j = 0; j <= 40; j += 4) unused++;
        return ((long) up << 32) + down + ticks;
    }

    /** The counter overflows, and the loop goes round the ints once more. */
    static int idlePastTheEnd(int from) {
        int i = from, ticks = 0;
        for (; i < Integer.MAX_VALUE - 100; i += 32_749) ticks++;
        return i + ticks;
    }

    static boolean isSame(int one, int other) {
        if (one == other) return true;
        return false;
    }

    /** Once the two returns of the test are told apart, this leaves its loop by a plain jump. */
    static int idleUntil(int limit, int sought) {
        int i = 0;
        for (; i < limit; i++) if (isSame(i, sought)) break;
        return i;
    }

    static String described(int i) {
        try {
            return "" + (NUMBERS[i >> 6 & 3] + fail(i));
        } catch (RuntimeException read) {
            return read + " at " + read.getStackTrace()[0] + " of " + read.getStackTrace().length;
        }
    }

    static final IllegalStateException DONE = new IllegalStateException("done");

    static synchronized int leaveEarly(int i) {
        if (i % 3 == 0) throw DONE;
        if (i % 7 == 0) throw new IllegalArgumentException("seven");
        return NUMBERS[i & 3];
    }

    /** What passes through `finally` and two locks must arrive whole where it is read. */
    static int readBehindFinally(int i) {
        try {
            try {
                synchronized (OBJECTS) { return leaveEarly(i); }
            } finally {
                finallyCount++;
            }
        } catch (IllegalStateException ignored) {
            return Thread.holdsLock(OBJECTS) || Thread.holdsLock(Shortcuts.class) ? -1 : -2;
        } catch (RuntimeException read) {
            return read.getMessage().hashCode() + read.getStackTrace().length;
        }
    }

    static int lockedTwice(StringBuffer buffer, int i) {
        int length = buffer.append('x').length();
        synchronized (buffer) { finallyCount += i & 1; }
        synchronized (buffer) { length += NUMBERS[i % 1000 == 999 ? 2 : 0]; }
        return length;
    }

    static int lockedTwiceAndReleased(int i) {
        StringBuffer buffer = new StringBuffer();
        try {
            return lockedTwice(buffer, i);
        } catch (ArrayIndexOutOfBoundsException ignored) {
            return -1;
        } finally {
            if (Thread.holdsLock(buffer)) throw new AssertionError("still locked in round " + i);
        }
    }

    /** Those whose powers the specification gives exactly. */
    static final double[] BASES = {
        0, -0.0, 1, -1, 4, -4, Double.NaN, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY};
    static final double[] EXPONENTS = {0, 1, 2, 3, Double.NaN, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY};

    static void checkPowers(int i, Digest exact) {
        double base = BASES[i % BASES.length], x = 1 + i / 700.0;
        exact.add(Math.pow(base, EXPONENTS[i % EXPONENTS.length])).add(Math.pow(base, 2)).add(Math.exp(base * 1e300));
        double power = StrictMath.pow(x, 2.7), exponential = StrictMath.exp(x);
        exact.add(power).add(Math.abs(Math.pow(x, 2.7) - power) <= Math.ulp(power));
        exact.add(exponential).add(Math.abs(Math.exp(x) - exponential) <= Math.ulp(exponential));
    }

    static class Stranger {
        static int read(Field field) {
            try {
                return field.getInt(null) + MethodHandles.lookup().lookupClass().getName().length();
            } catch (IllegalAccessException e) {
                return -1;
            }
        }
    }

    public static void main(String[] args) throws Throwable {
        Field own = Shortcuts.class.getDeclaredField("secret"), foreign = String.class.getDeclaredField("serialVersionUID");
        Digest checks = new Digest(), loops = new Digest(), others = new Digest();
        for (int i = 0; i < 30_000; i++) {
            checks.add(eachKind(i)).add(behindFinallyAndLocks(i)).add(untilTheEnd(NUMBERS));
            int from = i % 5 == 0 ? Integer.MAX_VALUE - 20 : i % 5 == 1 ? Integer.MIN_VALUE + 3 : -4;
            loops.add(idle(from, from + i % 23 - 2, i * 0x123456789L));
            loops.add(idleBySteps(i % 9 - 4, i % 31 - 6))
                .add(i % 3000 == 0 ? idlePastTheEnd(Integer.MAX_VALUE - 99_000 - i) : 0);
            checks.add(described(i).hashCode()).add(lockedTwiceAndReleased(i)).add(readBehindFinally(i));
            loops.add(idleUntil(10, i % 12));
            checkPowers(i, others);
            if (i % 500 == 0) SITE.setTarget(MethodHandles.constant(int.class, i));
            others.add(Stranger.read(i % 50 == 0 ? foreign : own)).add((int) CALL.invokeExact());
            others.add(Math.fma(0.1 * i, 10, -i))
                .add(Math.fma(0.1f * i, i % 9 == 0 ? Float.POSITIVE_INFINITY : 10, -i));
        }
        checks.add(finallyCount).print("failed checks");
        loops.print("idle loops");
        others.print("callers, targets, powers and fused products");
    }
}
