// flags: -Xmx16m -XX:CompileThreshold=100000
import rapidan.Collector;

/** Leaving compiled code makes the objects that it did without, even when the program has used up its own reserve. */
public class HandlersOnAFullHeap {
    static final class Pair {
        long left, right, padding; // No gap that the hoard leaves has room for one.
    }

    static Object[] hoard;
    static boolean isRare;
    static long seenByFinally;

    static void guarded(int number) {
        Pair pair = new Pair();
        pair.left = number;
        try {
            if (isRare) hoard = new Object[] {hoard, hoard, hoard, hoard, hoard, hoard};
        } finally {
            seenByFinally = pair.left;
        }
    }

    static void fillToTheBrim() {
        for (Object[] before = new Object[0]; before != hoard; ) {
            before = hoard;
            try {
                for (;;) hoard = new Object[] {hoard};
            } catch (OutOfMemoryError e) {
                // The VM lends a reserve after the first.
            }
        }
    }

    public static void main(String[] args) {
        for (int i = 0; i < 20_000; i++) guarded(i);
        boolean hasCode = Collector.compile(HandlersOnAFullHeap.class, "guarded");
        fillToTheBrim();
        isRare = true;
        try {
            guarded(7);
        } catch (OutOfMemoryError expected) {
            // From the rare branch; without compiled code, from the first line.
        }
        hoard = null;
        Expect.that(!hasCode || seenByFinally == 7, "the finally block saw", seenByFinally);
        Expect.done();
    }
}
