// jdks: 25
// flags: -Djdk.virtualThreadScheduler.parallelism=2 -Djdk.virtualThreadScheduler.maxPoolSize=2
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;

/** More threads hold monitors, wait for them and wait on them than there are carriers. */
public class VirtualMonitors {
    static final Object LOCK = new Object();
    static long count;
    static int turn;

    static synchronized void addInMethod(long amount) {
        long before = count;
        if (amount % 16 == 0) Thread.yield();
        count = before + amount;
    }

    static void addInBlock(long amount, double kept) {
        synchronized (VirtualMonitors.class) {
            synchronized (VirtualMonitors.class) {
                long before = count;
                if (amount % 16 == 1) Thread.yield();
                count = before + amount + (long) kept;
            }
            if (!Thread.holdsLock(VirtualMonitors.class)) throw new AssertionError("the lock is lost");
        }
    }

    static void inThreads(int threadCount, java.util.function.IntConsumer body) throws InterruptedException {
        List<Thread> threads = new ArrayList<>();
        for (int id = 0; id < threadCount; id++) {
            int own = id;
            threads.add((id % 10 == 9 ? Thread.ofPlatform() : Thread.ofVirtual()).start(() -> body.accept(own)));
        }
        for (Thread thread : threads) thread.join();
    }

    static void takeTurns(int id) {
        for (int round = 0; round < 20; round++) {
            synchronized (LOCK) {
                while (turn % 30 != id) Threads.uninterrupted(() -> LOCK.wait(id % 2 * 1000));
                turn++;
                LOCK.notifyAll();
            }
        }
    }

    static void states() throws Exception {
        Thread waiter = Thread.startVirtualThread(() -> {
            synchronized (LOCK) {
                Show.value("timed out", () -> { LOCK.wait(2); return Thread.holdsLock(LOCK); });
                Show.value("interrupted", () -> { LOCK.wait(); return 0; });
                System.out.println("holds " + Thread.holdsLock(LOCK) + ", flag " + Thread.interrupted());
            }
        });
        Threads.await(waiter, Thread.State.WAITING);
        System.out.println(waiter.getStackTrace()[0].getMethodName());
        synchronized (LOCK) {
            waiter.interrupt();
            Threads.await(waiter, Thread.State.BLOCKED);
            System.out.println("it wants the lock back first");
        }
        waiter.join();
    }

    public static void main(String[] args) throws Exception {
        inThreads(20, id -> {
            for (int i = 0; i < 2000; i++) {
                addInMethod(i);
                addInBlock(i, 2.5);
            }
        });
        System.out.println("count " + count);

        CountDownLatch allHoldOne = new CountDownLatch(100);
        inThreads(100, id -> {
            synchronized (new Object()) {
                allHoldOne.countDown();
                Threads.uninterrupted(allHoldOne::await);
            }
        });
        inThreads(30, VirtualMonitors::takeTurns);
        System.out.println("turns " + turn);
        states();
    }
}
