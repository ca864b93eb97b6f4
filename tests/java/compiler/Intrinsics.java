import java.lang.reflect.Array;
import java.util.Arrays;

/** What the compiler computes by itself, at the edges: division by constants, Math, bits, class queries and copies. */
public class Intrinsics {
    static final long[] NUMBERS = {0, 1, -1, 2, -2, 6, -7, 255, 1000, -1001, Integer.MAX_VALUE, Integer.MIN_VALUE,
        1L << 32, Long.MAX_VALUE, Long.MIN_VALUE, Long.MAX_VALUE - 1, 0x0123456789abcdefL, -0x0fedcba987654321L};
    static final double[] REALS = {0.0, -0.0, 0.5, -0.5, 1.5, 2.5, -2.5, 1e300, -1e300, 3e9, Double.NaN,
        Double.MIN_VALUE, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY};
    static final Object[] OBJECTS = {null, "text", 5, new int[3], new long[3], new String[] {"a", "b", "c"},
        new Object[] {"a", 1, null}, new Number[3], new int[3][], new StringBuilder()};
    static final Class<?>[] CLASSES = {Object.class, int.class, void.class, int[].class, Object[].class,
        CharSequence.class, Cloneable.class, Comparable[].class, Number.class, String.class};

    static void divide(Digest digest, long x) {
        int i = (int) x;
        digest.add(i / 1).add(i / 2).add(i % 8).add(i / 3).add(i % 7).add(i / 1000).add(i / (1 << 30)).add(i / -1)
              .add(i % Integer.MAX_VALUE).add(i / Integer.MIN_VALUE).add((i & 0xffff) / 10).add((i >>> 1) % 16);
        digest.add(x / 2).add(x % 4096).add(x / 3).add(x % 7).add(x / 1_000_000_007L).add(x / Long.MAX_VALUE)
              .add(x / (1L << 62)).add(x % -1).add((x >>> 1) / 10).add(x / Long.MIN_VALUE);
    }

    static void integers(Digest digest, long x, long y) {
        int i = (int) x, j = (int) y;
        digest.add(Math.min(i, j)).add(Math.max(x, y)).add(Math.abs(i)).add(Math.abs(x)).add(Math.multiplyHigh(x, y));
        digest.add(Integer.bitCount(i)).add(Integer.numberOfLeadingZeros(i)).add(Integer.numberOfTrailingZeros(i))
              .add(Integer.reverseBytes(i)).add(Integer.rotateLeft(i, j)).add(Integer.rotateRight(i, 5));
        digest.add(Long.bitCount(x)).add(Long.numberOfLeadingZeros(x)).add(Long.numberOfTrailingZeros(x))
              .add(Long.reverseBytes(x)).add(Long.rotateLeft(x, 67)).add(Long.rotateRight(x, j));
        digest.add(Float.floatToRawIntBits(Float.intBitsToFloat(i & 0x7f7fffff))).add(Double.longBitsToDouble(x));
    }

    static void reals(Digest digest, double x, double y) {
        digest.add(Math.abs(x)).add(Math.abs((float) x)).add(Math.sqrt(x)).add(Math.floor(x)).add(Math.ceil(x))
              .add(Math.rint(x)).add(Math.min(x, y)).add(Math.max((float) x, (float) y)).add(x % y);
        digest.add(Math.fma(x, y, x)).add(Math.fma(x, y, 1)).add(Math.fma(x, x, y)).add(Math.fma(y, 0.1, -1)).add(Math.fma(3, x + 1, x + 1));
        digest.add(Math.fma((float) x, (float) y, 0.3f)).add(Math.fma(0.1f, 10, (float) -y));
        digest.add(StrictMath.sin(x)).add(StrictMath.log(x)).add(StrictMath.atan2(x, y)).add(StrictMath.tanh(y));
        digest.add((int) x).add((long) x).add((int) (float) x).add(x < y).add(!(x >= y)).add(x == y).add(x != y);
    }

    static void classes(Digest digest, Class<?> type, Object object) {
        digest.add(type.isArray()).add(type.isPrimitive()).add(type.isInterface()).add(type.isInstance(object));
        digest.add(type.getModifiers()).add(Intrinsics.class.getModifiers()).add(Array.getLength(new long[3]));
        try {
            digest.add(Array.getLength(object));
        } catch (RuntimeException e) {
            digest.add(e.getClass().getName().hashCode());
        }
        digest.add(object instanceof Cloneable).add(object instanceof CharSequence).add(object instanceof Comparable[])
              .add(Number.class.isInstance(object)).add(int.class.isInstance(object));
        digest.add(System.identityHashCode(object) == System.identityHashCode(object));
        try {
            digest.add(object.hashCode() == System.identityHashCode(object)).add(type.getSuperclass() == Object.class);
            digest.add(object.getClass() == String.class).add(type.isAssignableFrom(object.getClass()));
            digest.add(Array.newInstance(type, type == int.class && object instanceof Number ? -1 : 2).getClass().getName().hashCode());
        } catch (RuntimeException e) {
            digest.add(e.getClass().getName().hashCode());
        }
    }

    static void copy(Digest digest, Object from, int start, int length) {
        for (Object to : new Object[] {new int[3], new String[3], new Object[3], "no array"}) {
            try {
                System.arraycopy(from, start, to, 1, length);
            } catch (RuntimeException e) {
                digest.add(e.getClass().getName().hashCode());
            }
            if (to instanceof String[] strings) digest.add(Arrays.hashCode(strings.clone()));
        }
    }

    // The last lengths are more arguments than there are registers.
    static void dimensions(Digest digest, int seventh, int eighth, int ninth) {
        Object array = new int[1][1][1][1][1][2][seventh][eighth][ninth];
        while (array instanceof Object[] rows) {
            digest.add(rows.length);
            array = rows[0];
        }
        digest.add(((int[]) array).length);
    }

    public static void main(String[] args) {
        Digest quotients = new Digest(), integers = new Digest(), reals = new Digest();
        Digest classes = new Digest(), copies = new Digest(), shapes = new Digest();
        for (int i = 0; i < 20_000; i++) {
            long number = NUMBERS[i % NUMBERS.length];
            divide(quotients, i % 5 == 0 ? number * i : number);
            integers(integers, number, NUMBERS[i / NUMBERS.length % NUMBERS.length]);
            reals(reals, REALS[i % REALS.length], REALS[i / REALS.length % REALS.length]);
            classes(classes, CLASSES[i / OBJECTS.length % CLASSES.length], OBJECTS[i % OBJECTS.length]);
            if (i < 3_000) copy(copies, OBJECTS[i % OBJECTS.length], i % 7 - 2, i % 11 - 3);
            dimensions(shapes, 1 + i % 2, 1 + i % 3, i % 5);
        }
        quotients.print("quotients");
        integers.print("integers");
        reals.print("reals");
        classes.print("classes");
        copies.print("copies");
        shapes.print("shapes");
    }
}
