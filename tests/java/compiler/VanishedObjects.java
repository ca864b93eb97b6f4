/** Objects that compiled code never allocates must be whole, and still themselves, when the interpreter takes over. */
public class VanishedObjects {
    static final class Counter { int count; long total; double mean; byte small; char letter; boolean odd; Object tag; }
    record Pair(Object left, Object right) {}

    static Object escaped;

    static long inALoop(int turns, int rareTurn, int[] values) {
        Counter counter = new Counter();
        Counter same = counter;
        for (int i = 0; i < turns; i++) {
            counter.count++;
            if (i % 3 == 0) counter.total += values[i]; else counter.small += 77;
            counter.mean += 0.5;
            counter.letter -= 3;
            counter.odd ^= true;
            if (i == rareTurn) escaped = same;
        }
        return counter.count + counter.total + (long) counter.mean + counter.small + counter.letter + (counter.odd ? 1 : 0);
    }

    static int nested(int x, int divisor) {
        int[] cells = {x, x + 1, 0};
        Counter shared = new Counter();
        shared.tag = "tag";
        Pair pair = new Pair(shared, new Pair(cells, shared));
        try {
            shared.count = x;
            cells[2] = x / divisor;
            return cells[0] + cells[2] + shared.count;
        } catch (ArithmeticException e) {
            Pair inner = (Pair) pair.right();
            boolean isWhole = pair.left() == shared && inner.right() == shared && inner.left() == cells;
            return isWhole ? ((int[]) inner.left())[1] + shared.count + shared.tag.hashCode() : -1;
        }
    }

    static void collectAndMaybeThrow(int round) {
        if (round % 10_000 == 9_999) System.gc();
        if (round == 29_999) throw new IllegalStateException();
    }

    static int acrossACall(int round) {
        Counter holder = new Counter();
        holder.tag = Integer.toString(round);
        try {
            collectAndMaybeThrow(round);
        } catch (IllegalStateException e) {
            escaped = holder;
        }
        return holder.tag.hashCode();
    }

    // Only the later passes find that the length is a constant. A store past the end must not become a field that
    // deoptimization writes: here that is where the other array has its length.
    static int lateLength(boolean overruns, boolean never) {
        int length = 1, sum = 0;
        for (int round = 0; round < 2; round++) {
            int[] one = new int[length], other = new int[length];
            try {
                if (overruns) one[4] = other[4] = 1;
            } catch (ArrayIndexOutOfBoundsException e) {
                sum += one.length + other.length;
            }
            if (never) length++;
        }
        return sum;
    }

    public static void main(String[] args) {
        Digest loops = new Digest(), nests = new Digest(), calls = new Digest(), overruns = new Digest();
        int[] values = {5, 4, 3, 2, 1, 9, 8};
        for (int i = 0; i < 30_000; i++) {
            loops.add(inALoop(i % 8, -1, values));
            nests.add(nested(i, i > 20_000 ? i % 3 : 7));
            calls.add(acrossACall(i));
            overruns.add(lateLength(i % 100 == 0, false));
        }
        calls.add(((Counter) escaped).tag.hashCode());
        loops.add(inALoop(7, 4, values)).add(((Counter) escaped).count).add(((Counter) escaped).letter);
        loops.print("loops");
        nests.print("nests");
        calls.print("calls");
        overruns.print("overruns");
    }
}
