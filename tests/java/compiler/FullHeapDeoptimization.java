// flags: -Xmx16m -XX:TieredStopAtLevel=1
/**
 * Leaving compiled code needs memory for the objects that it did without, and the heap may have none. C2 skips the
 * handlers then, so HotSpot runs without it.
 */
public class FullHeapDeoptimization {
    static final class Pair {
        final int left, right;
        long padding, morePadding; // No gap that the hoard leaves has room for one.

        Pair(int left, int right) {
            this.left = left;
            this.right = right;
        }
    }

    static final Object OUTER = new Object(), INNER = new Object();
    static Object[] hoard;
    static boolean isRare;
    static int rareCount;

    static int locked(int number) {
        Pair pair = new Pair(number, 1);
        synchronized (OUTER) {
            synchronized (INNER) {
                if (isRare) rareCount += pair.left;
            }
        }
        return pair.left + pair.right;
    }

    static synchronized int lockedTwice(int number) {
        synchronized (OUTER) {
            return locked(number);
        }
    }

    static void fillToTheBrim() {
        for (Object[] before = new Object[0]; before != hoard; ) {
            before = hoard;
            try {
                for (;;) hoard = new Object[] {hoard};
            } catch (OutOfMemoryError e) {
                // The VM may give up early, or have a reserve.
            }
        }
    }

    static int caught(int number, int rounds) {
        Pair pair = new Pair(number, 2);
        try {
            for (int i = 0; i < rounds; i++) hoard = new Object[] {hoard};
        } catch (OutOfMemoryError e) {
            hoard = null;
        }
        return pair.left + pair.right;
    }

    public static void main(String[] args) {
        Thread.holdsLock(FullHeapDeoptimization.class);
        for (int i = 0; i < 200_000; i++) {
            lockedTwice(i);
            caught(i, 1);
            hoard = null;
        }
        System.out.println("the handler runs, and finds its object: " + caught(40, Integer.MAX_VALUE));

        fillToTheBrim();
        isRare = true;
        try {
            lockedTwice(1);
        } catch (OutOfMemoryError e) {
            hoard = null;
        }
        hoard = null;
        for (Object lock : new Object[] {OUTER, INNER, FullHeapDeoptimization.class})
            System.out.println("still locked: " + Thread.holdsLock(lock));
    }
}
