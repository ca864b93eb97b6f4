import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;

/** Classes to be mutated, with a little of all that a class file can hold. The plain ones are legal in any version. */
public final class Specimens {
    @Retention(RetentionPolicy.RUNTIME)
    public @interface Mark {
        int level() default 3;
        String[] names() default {"a"};
        Class<?> type() default Object.class;
    }

    public interface Sized {
        int LIMIT = 7;
        long[] TABLE = {1, 2};
        int size();
    }

    public abstract static class Base implements Sized {
        protected int count = 2;
        static long total;
        Base(int count) { this.count += count; }
        protected Object name() { return "base"; }
        public final int twice() { return 2 * size(); }
        abstract boolean isOdd(byte small, char letter);
    }

    public static class Plain extends Base implements Cloneable {
        static final int SMALL = 300;
        static final long LARGE = 1L << 40;
        static final double REAL = 0.5;
        static final String WORD = "w\u00f6rd\u20ac";
        static Object shared;
        private volatile short narrow;
        boolean flag;
        float[] floats = {1.5f, 2};

        static { total = LARGE; }

        Plain(boolean choice) { super(choice ? 1 : SMALL); }
        public int size() { return count + narrow; }
        protected Object name() { return new StringBuilder(flag ? WORD : "x").append(super.name()); }
        synchronized boolean isOdd(byte small, char letter) { return ((small ^ letter) & 1) != 0; }
        native void absent();

        public static Object test() throws CloneNotSupportedException {
            Plain plain = new Plain(total > 0);
            plain.narrow = (short) (total >> 38);
            plain.flag = plain.isOdd((byte) 3, 'b');
            Sized sized = (Sized) plain.clone();
            Base base = plain.flag ? plain : null;
            shared = sized instanceof Plain ? base.name() : WORD;
            return new StringBuilder().append(shared).append(sized.size() + base.twice()).append(plain.floats[1] * REAL).append(TABLE[1]).toString();
        }
    }

    public static class Flow {
        static int choose(int key, long wide) {
            switch (key) {
                case 1: wide <<= 3; break;
                case 2: key += 1000;
                case 3: wide -= key; break;
                default: return -1;
            }
            switch ((int) wide) {
                case -997: return key;
                case 40: return 8;
                default: return (char) wide;
            }
        }

        static double arrays(int length) {
            int[][] grid = new int[length][2];
            Object[] objects = new String[length];
            byte[] bytes = new byte[2];
            long[] longs = new long[3];
            bytes[1] = (byte) (grid[1][1] -= 200);
            objects[0] = "text";
            double real = longs[2] += bytes[1]--;
            float single = length / 3f;
            return real % single + objects.length + (real < single ? bytes[1] : -single);
        }

        static int guarded(Object lock, int divisor) {
            int result = 0;
            try {
                result = 10 / divisor;
                if (lock == null) throw new IllegalStateException();
            } catch (ArithmeticException | IllegalStateException e) {
                result -= 5;
            } finally {
                result *= 3;
            }
            return result;
        }

        static long loop(Object lock) {
            long sum = 0;
            for (int i = 0; i < 5; i++) synchronized (lock) { sum += i; }
            return sum;
        }

        public static Object test() {
            return Double.valueOf(choose(1, 5) + choose(2, 5) + choose(3, 0) + arrays(4) + guarded("", 0) + guarded(null, 2) + loop(""));
        }
    }

    public sealed interface Shape permits Square, Kind {
        default String describe() { return secret() + area(); }
        private String secret() { return "area "; }
        static Shape unit() { return new Square<>(1, "unit"); }
        double area();
    }

    public record Square<T>(@Mark(level = 1) int side, T label) implements Shape {
        public double area() { return side * side; }
    }

    public enum Kind implements Shape {
        DOT, LINE;
        public double area() { return ordinal(); }
    }

    @Mark(names = {"b", "c"}, type = int[].class)
    public static class Modern<T extends Comparable<T>> {
        @Mark private final List<T> items = new ArrayList<>();

        private class Inner {
            int count() { return items.size(); }
        }

        @Deprecated
        <R> R first(@Mark Function<? super T, R> function) throws IllegalStateException { return function.apply(items.get(0)); }

        public static Object test() {
            Supplier<Modern<String>> maker = Modern::new;
            Modern<String> modern = maker.get();
            modern.items.add("item");
            long captured = modern.new Inner().count();
            Object local = new Object() {
                public String toString() { return Kind.valueOf("LINE").describe(); }
            };
            return modern.first(item -> item + captured) + modern.first(String::length) + local + Shape.unit() + Shape.unit().describe();
        }
    }
}
