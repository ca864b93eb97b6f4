import java.lang.invoke.*;
import java.lang.reflect.Field;

/** Work that compiled code leaves out: exceptions that nobody reads, loops that do nothing, and the search for a caller. */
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
            if (i % 500 == 0) SITE.setTarget(MethodHandles.constant(int.class, i));
            others.add(Stranger.read(i % 50 == 0 ? foreign : own)).add((int) CALL.invokeExact());
            others.add(Math.fma(0.1 * i, 10, -i)).add(Math.fma(0.1f * i, i % 9 == 0 ? Float.POSITIVE_INFINITY : 10, -i));
        }
        checks.add(finallyCount).print("failed checks");
        loops.print("idle loops");
        others.print("callers, targets and fused products");
    }
}
