/** Mutual exclusion, recursion, and identity hashes that outlast locking and moving (hazards 6, 42, 43). */
public class Monitors {
    static class Counter {
        long count;
        synchronized void increment() { count++; }
    }

    static long total;

    static synchronized void addToTotal() { total++; }

    static boolean nest(Object[] locks, int depth) {
        if (depth == 0) {
            System.gc();
            return Thread.holdsLock(locks[0]) && Thread.holdsLock(locks[locks.length - 1]);
        }
        synchronized (locks[depth % locks.length]) {
            return nest(locks, depth - 1);
        }
    }

    public static void main(String[] args) throws Exception {
        Counter[] counters = new Counter[40];
        int[] hashes = new int[counters.length];
        for (int i = 0; i < counters.length; i++) counters[i] = new Counter();
        for (int i = 0; i < counters.length; i += 2) hashes[i] = counters[i].hashCode();
        Threads.together(4, index -> {
            for (int i = 0; i < 40_000; i++) {
                Counter counter = counters[i % counters.length];
                synchronized (counter) {
                    counter.increment();
                    if (hashes[i % counters.length] == 0) hashes[i % counters.length] = counter.hashCode();
                    if (i % 4_001 == 0) Thread.yield();
                }
                addToTotal();
                if (index == 0 && i % 10_000 == 0) System.gc();
            }
        });
        int right = 0;
        for (int i = 0; i < counters.length; i++) right += counters[i].count == 4_000 && counters[i].hashCode() == hashes[i] ? 1 : 0;
        System.out.println(right + " counters and hashes are right; total " + total);
        System.out.println("one lock, 1000 deep: " + nest(new Object[] {new Object()}, 1000));
        System.out.println("forty locks, interleaved: " + nest(counters, 200) + ", then " + Thread.holdsLock(counters[0]));
        Show.value("holdsLock(null)", () -> Thread.holdsLock(null));
    }
}
