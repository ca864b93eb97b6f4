// jdks: 17
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.LockSupport;

/** Thread.stop() reaches a thread whatever it is doing, and the thread leaves its locks on the way out. */
@SuppressWarnings("deprecation")
public class Stop {
    static final Object LOCK = new Object();
    static long work;

    static long fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }

    static void stopWhile(String label, Show.Action action) throws InterruptedException {
        CountDownLatch inside = new CountDownLatch(1);
        Thread thread = new Thread(() -> Show.effect(label, () -> {
            synchronized (LOCK) {
                inside.countDown();
                action.run();
            }
        }));
        thread.start();
        inside.await();
        Thread.sleep(100); // Any moment will do, but a late one finds compiled code.
        thread.stop();
        thread.join();
        synchronized (LOCK) {
            thread.stop();
        }
    }

    public static void main(String[] args) throws Exception {
        stopWhile("looping", () -> { for (;;) work++; });
        stopWhile("allocating", () -> { for (;;) work += new int[1000].hashCode(); });
        stopWhile("recursing", () -> fibonacci(100));
        stopWhile("sleeping", () -> Thread.sleep(Long.MAX_VALUE));
        stopWhile("waiting", LOCK::wait);
        stopWhile("parked", () -> { for (;;) LockSupport.park(); });
        Show.effect("itself", () -> Thread.currentThread().stop());
        Show.value("interrupted by that", Thread::interrupted);
        Show.effect("not started", () -> new Thread().stop());
    }
}
