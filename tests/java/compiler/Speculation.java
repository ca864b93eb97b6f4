/** Each thing that a compiler assumes comes untrue in the middle of a hot loop (hazard 24). */
public class Speculation {
    static class Shape { int sides() { return 3; } }
    static class Square extends Shape { int sides() { return 4; } }
    interface Source { long next(); }
    static class Only implements Source { public long next() { return 1; } }
    static class Second implements Source { public long next() { return 2; } }
    static class Late { static long value = 1234; }
    record Point(int x, double y, Object tag) {}

    static final int ROUNDS = 120_000, TURN = 100_000;
    static Shape shape = new Shape();
    static Source source = new Only();
    static Object escaped;

    static Object make(String name) {
        try {
            return Class.forName("Speculation$" + name).getDeclaredConstructor().newInstance();
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    static void maybeLoad(int i) {
        if (i == TURN) shape = (Shape) make("Square");
        if (i == TURN + 5) source = (Source) make("Second");
    }

    static long subclassAppearsUnderAFrame(int i) {
        long before = shape.sides() * 10L + source.next();
        maybeLoad(i);
        return before * 100 + shape.sides() * 10L + source.next();
    }

    static double rareBranch(int i, long wide, double real, float small) {
        return wide * 3 + (real - small) * (i == TURN ? Late.value + wide : 2) + i;
    }

    static long objectsComeBack(int i) {
        Point inner = new Point(i, i * 0.5, null), outer = new Point(-i, 2, inner);
        int[] cells = {i, 2};
        synchronized (outer) {
            cells[1] += inner.x;
            if (i == TURN) {
                escaped = outer;
                System.gc();
                System.out.println(outer + " " + (outer.tag == inner) + " " + Thread.holdsLock(escaped) + " " + cells[1]);
            }
        }
        return inner.x + outer.x + cells[1];
    }

    static int typeChanges(Object value) { return value instanceof Number number ? number.intValue() : value == null ? -1 : value.hashCode(); }

    static long loopLeavesItsArray(int[] array, int from, int to) {
        int i = from;
        try {
            for (; i < to; i++) array[i] += i;
        } catch (ArrayIndexOutOfBoundsException | NullPointerException e) {
            return -i;
        }
        return i;
    }

    public static void main(String[] args) {
        Digest hierarchy = new Digest(), branch = new Digest(), objects = new Digest(), types = new Digest(), loops = new Digest();
        int[] array = new int[8];
        for (int i = 0; i < ROUNDS; i++) {
            hierarchy.add(subclassAppearsUnderAFrame(i));
            branch.add(rareBranch(i, i * 77L, i / 3.0, i / 7f));
            objects.add(objectsComeBack(i));
            types.add(typeChanges(i < TURN ? (Object) i : i % 3 == 0 ? "text" : i % 3 == 1 ? (Object) 2.5 : null));
            loops.add(loopLeavesItsArray(i == TURN + 9 ? null : array, i == TURN + 3 ? -1 : 0, i == TURN ? 9 : 8)).add(array[i & 7]);
        }
        hierarchy.print("hierarchy");
        branch.print("branch");
        objects.add(Thread.holdsLock(escaped)).print("objects");
        types.print("types");
        loops.print("loops");
    }
}
