import java.util.concurrent.atomic.AtomicInteger;

/** Litmus tests for volatile and final fields, and loops that must reach a safepoint (hazards 4, 25). */
public class MemoryModel {
    static class Pair { volatile int x, y; int sawX, sawY; }

    static class Frozen {
        final int[] values;
        Frozen(int value) { values = new int[] {value, -value}; }
    }

    static volatile boolean stop;
    static Frozen published = new Frozen(1);

    static int storeBufferings() throws InterruptedException {
        Pair[] pairs = new Pair[100_000];
        for (int i = 0; i < pairs.length; i++) pairs[i] = new Pair();
        AtomicInteger arrived = new AtomicInteger();
        Threads.together(2, index -> {
            for (int i = 0; i < pairs.length; i++) {
                if (i % 1_000 == 0) {
                    arrived.incrementAndGet();
                    while (arrived.get() < 2 * (i / 1_000 + 1)) Thread.yield();
                }
                Pair pair = pairs[i];
                if (index == 0) { pair.x = 1; pair.sawY = pair.y; }
                else { pair.y = 1; pair.sawX = pair.x; }
            }
        });
        int forbidden = 0;
        for (Pair pair : pairs) forbidden += pair.sawX + pair.sawY == 0 ? 1 : 0;
        return forbidden;
    }

    public static void main(String[] args) throws Exception {
        System.out.println("both missed the other's store: " + storeBufferings());
        Thread reader = Threads.start("reader", () -> {
            int torn = 0;
            while (!stop) {
                int[] values = published.values;
                if (values[0] == 0 || values[0] != -values[1]) torn++;
            }
            System.out.println("half-made objects seen: " + torn);
        });
        for (int i = 1; i < 500_000; i++) published = new Frozen(i);
        stop = true;
        reader.join();

        Thread endless = new Thread(() -> {
            stop = false;
            for (long sum = 0; ; ) for (int i = 0; i < Integer.MAX_VALUE; i++) sum += i;
        });
        endless.setDaemon(true);
        endless.start();
        while (stop) Thread.sleep(1);
        Thread.sleep(50); // For the loop to be compiled.
        System.gc();
        System.out.println("collected beside an endless loop: " + (endless.getStackTrace().length > 0));
    }
}
