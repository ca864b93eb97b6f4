// jdks: 21 25
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;

/** Frames of every kind come back from a yield as they were, on whichever carrier. */
public class Multitudes {
    record Pair(long number, String text) {}

    static final ThreadLocal<Integer> OWN = new ThreadLocal<>();

    /** More arguments than registers, of every kind, all live across the yield. */
    static double wide(int a, long b, Object c, double d, float e, Object f, long g, int h, String i, double j, int depth) {
        Pair pair = new Pair(b + g, i);
        double inner = depth == 0 ? yielded(a) : wide(a + 1, b, f, d, e, c, g, h, i, j + 1, depth - 1);
        return inner + a + pair.number + c.hashCode() - f.hashCode() + d + e + h + pair.text.length() + j;
    }

    static int yielded(int value) {
        Thread.yield();
        if (value % 7 == 0) throw new ArithmeticException("seven");
        return value;
    }

    static long work(int id) {
        Thread self = Thread.currentThread();
        OWN.set(id);
        long sum = 0;
        for (int i = 0; i < 300; i++) {
            try {
                sum += (long) wide(i, id, "c", 0.5, 1.5f, 7, 3, 4, "text" + i % 10, 2.5, i % 4);
            } catch (ArithmeticException e) {
                sum += e.getMessage().length();
            } finally {
                sum++;
            }
            if (Thread.currentThread() != self || OWN.get() != id) throw new AssertionError("another thread");
        }
        return sum;
    }

    static void mixedFrames() throws Exception {
        AtomicLong total = new AtomicLong();
        List<Thread> threads = new ArrayList<>();
        for (int id = 0; id < 200; id++) {
            int own = id;
            threads.add(Thread.startVirtualThread(() -> total.addAndGet(work(own))));
        }
        for (Thread thread : threads) thread.join();
        System.out.println("total " + total);
    }

    static void manyAreParked() throws Exception {
        int count = 20_000;
        CountDownLatch arrived = new CountDownLatch(count), gate = new CountDownLatch(1), left = new CountDownLatch(count);
        AtomicLong total = new AtomicLong();
        for (int id = 0; id < count; id++) {
            int own = id;
            Thread.startVirtualThread(() -> {
                int[] held = {own};
                arrived.countDown();
                Threads.uninterrupted(gate::await);
                total.addAndGet(held[0]);
                left.countDown();
            });
        }
        arrived.await();
        System.gc();
        System.out.println("on few carriers: " + (Thread.getAllStackTraces().size() < 100));
        gate.countDown();
        left.await();
        System.out.println("parked " + total);
    }

    static void pipeline() throws Exception {
        BlockingQueue<Integer> queue = new ArrayBlockingQueue<>(1);
        Thread producer = Thread.startVirtualThread(() -> {
            for (int i = 0; i < 20_000; i++) {
                int item = i;
                Threads.uninterrupted(() -> queue.put(item));
            }
        });
        long sum = 0;
        for (int i = 0; i < 20_000; i++) sum += queue.take();
        producer.join();
        System.out.println("piped " + sum);
    }

    static class Initialized {
        static final long VALUE;

        static {
            LockSupport.parkNanos(1000);
            VALUE = 5;
        }
    }

    static void edges() throws Exception {
        Thread.startVirtualThread(() -> System.out.println("parked under an initializer " + Initialized.VALUE)).join();
        Thread sleeper = Thread.startVirtualThread(() -> Show.value("interrupted", () -> { Thread.sleep(1_000_000); return 0; }));
        Threads.await(sleeper, Thread.State.TIMED_WAITING);
        sleeper.interrupt();
        sleeper.join();
    }

    public static void main(String[] args) throws Exception {
        mixedFrames();
        manyAreParked();
        pipeline();
        edges();
    }
}
