/** Each kind of call, with more arguments than there are registers. */
public class Calls {
    interface Base { default int id() { return 1 + secret(); } private int secret() { return 10; } static int fixed() { return 5; } }
    interface Left extends Base { default int id() { return 2 + Base.super.id(); } }
    interface Right extends Base { int hashCode(); }
    static class Plain implements Base {}
    static class Diamond implements Right, Left {}
    abstract static class Partial implements Right { int viaAbstract() { return id() * 2; } }
    static class Whole extends Partial { public int id() { return 4 + super.id(); } }
    static final class Last extends Whole { public synchronized int id() { return super.id() + own(); } private int own() { return 7; } }

    static double many(byte a, long b, float c, Object d, double e, int f, char g, long h, short i, double j, float k, Object l,
            int m, double n, long o, float p, double q, boolean r, double s, float t, int u, double v) {
        return a + 2.0 * b + 3 * c + (d == l ? 4 : 0) + 5 * e + 6.0 * f + 7 * g + 8.0 * h + 9 * i + 10 * j + 11 * k + 12.0 * m
                + 13 * n + 14.0 * o + 15 * p + 16 * q + (r ? 17 : 0) + 18 * s + 19 * t + 20.0 * u + 21 * v;
    }

    static long rotate(int depth, long a, long b, long c, long d, long e, long f, long g, long h) {
        return depth == 0 ? a + 2 * b + 3 * c + 4 * d + 5 * e + 6 * f + 7 * g + 8 * h : rotate(depth - 1, b, a, d, e, c, h, f, g) + a;
    }

    static int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }
    static byte narrowByte(int value) { return (byte) value; }
    static char narrowChar(int value) { return (char) value; }
    static float half(float value) { return value / 2; }

    public static void main(String[] args) {
        Base[] receivers = {new Plain(), new Diamond(), new Whole(), new Last()};
        Digest dispatch = new Digest(), arguments = new Digest(), results = new Digest();
        for (int i = 0; i < 40_000; i++) {
            Base receiver = receivers[i % (1 + i / 10_000)];
            dispatch.add(receiver.id()).add(Base.fixed()).add(receiver.equals(receivers[1]));
            if (receiver instanceof Partial partial) dispatch.add(partial.viaAbstract()).add(partial.id());
            arguments.add(many((byte) i, i, 0.5f, receiver, 1.5, -i, (char) -i, 1L << i, (short) i, 2.5, i, receivers[0], 3, 4, 5, 6, 7,
                    i % 2 == 0, 8, 9, i, i / 3.0));
            arguments.add(rotate(i % 5, i, 1, 2, 3, 4, 5, 6, 7));
            results.add(narrowByte(i)).add(narrowChar(-i)).add(half(i));
        }
        dispatch.print("dispatch");
        arguments.print("arguments");
        results.add(fibonacci(25)).print("results");
    }
}
