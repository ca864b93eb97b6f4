import java.util.ArrayDeque;
import java.util.concurrent.atomic.AtomicLong;

/** Object.wait and notify: hand-offs, recursion counts, timeouts and misuse. */
public class WaitNotify {
    static class Channel {
        final ArrayDeque<Integer> items = new ArrayDeque<>();

        synchronized void put(int item) throws InterruptedException {
            while (items.size() == 4) wait();
            items.add(item);
            notifyAll();
        }

        synchronized int take() throws InterruptedException {
            while (items.isEmpty()) wait();
            notifyAll();
            return items.remove();
        }
    }

    static boolean released;

    public static void main(String[] args) throws Exception {
        Channel channel = new Channel();
        AtomicLong sum = new AtomicLong();
        Threads.together(4, index -> {
            for (int i = 0; i < 1_000; i++) {
                if (index < 2) channel.put(i);
                else sum.addAndGet(channel.take());
            }
        });
        System.out.println("sum " + sum);

        Object lock = new Object();
        Thread waiter = Threads.start("waiter", () -> {
            synchronized (lock) {
                synchronized (lock) {
                    while (!released) lock.wait();
                }
                System.out.println("still held once: " + Thread.holdsLock(lock));
            }
            System.out.println("then held: " + Thread.holdsLock(lock));
        });
        Threads.await(waiter, Thread.State.WAITING);
        System.gc();
        synchronized (lock) {
            released = true;
            lock.notify();
            Threads.await(waiter, Thread.State.BLOCKED);
            System.out.println("the notified thread waits for the monitor");
        }
        waiter.join();

        synchronized (lock) {
            long start = System.nanoTime();
            lock.notify();
            lock.wait(30);
            System.out.println("an earlier notify is not kept: " + (System.nanoTime() - start >= 29_000_000));
            Show.effect("negative timeout", () -> lock.wait(-1));
        }
        Show.effect("wait without the monitor", lock::wait);
        Show.effect("notify without the monitor", lock::notify);
        Show.effect("notifyAll without the monitor", lock::notifyAll);
    }
}
