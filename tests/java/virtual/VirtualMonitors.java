// jdks: 25
// flags: -Djdk.virtualThreadScheduler.parallelism=2 -Djdk.virtualThreadScheduler.maxPoolSize=2
import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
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

    static void enter() { synchronized (LOCK) { count++; } }
    static class Pinning { static { enter(); } }
    static class AlsoPinning { static { enter(); } }

    /** The first in the queue can get no carrier until those behind it have had the lock. */
    static void behindPinnedCarriers() throws Exception {
        List<Thread> threads = new ArrayList<>();
        synchronized (LOCK) {
            for (Runnable body : List.<Runnable>of(VirtualMonitors::enter, () -> new Pinning(), () -> new AlsoPinning(), VirtualMonitors::enter)) {
                threads.add((threads.size() < 3 ? Thread.ofVirtual() : Thread.ofPlatform()).start(body));
                Threads.await(threads.getLast(), Thread.State.BLOCKED);
            }
        }
        for (Thread thread : threads) thread.join();
        System.out.println("all have had it: " + count);
    }

    static int descend(int depth, CountDownLatch allAreDown) {
        Thread.yield();
        if (depth > 0) return descend(depth - 1, allAreDown) + 1;
        allAreDown.countDown();
        Threads.uninterrupted(allAreDown::await);
        return 0;
    }

    static volatile boolean isSpinning;

    static void descriptions() throws Exception {
        Thread spinner = Thread.ofVirtual().name("spinner").start(() -> {
            synchronized (LOCK) { for (isSpinning = true; isSpinning; ) Thread.onSpinWait(); }
        });
        while (!isSpinning) Thread.sleep(1);
        Thread blocked = Threads.start("blocked", VirtualMonitors::enter);
        Thread waiter = Thread.ofVirtual().name("waiter").start(() -> {
            synchronized (spinner) { while (isSpinning) Threads.uninterrupted(spinner::wait); }
        });
        Threads.await(blocked, Thread.State.BLOCKED);
        Threads.await(waiter, Thread.State.WAITING);
        var all = List.of(ManagementFactory.getThreadMXBean().dumpAllThreads(false, false));
        long carrier = all.stream().filter(info -> info.getThreadId() == blocked.threadId()).findAny().get().getLockOwnerId();
        for (var info : all)
            if (info.getThreadId() == carrier) System.out.println("its carrier is " + info.getThreadState() + " for " + info.getLockOwnerName());

        Path dump = Path.of("dump.txt").toAbsolutePath();
        ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class).dumpThreads(dump.toString(), HotSpotDiagnosticMXBean.ThreadDumpFormat.TEXT_PLAIN);
        Files.readString(dump).lines().dropWhile(line -> !line.contains("\"waiter\"")).skip(1).takeWhile(line -> !line.isBlank())
                .filter(line -> !line.contains("waiting on")) // HotSpot leaves it out for a thread that has no carrier.
                .forEach(line -> System.out.println(line.replaceAll("@\\w+>", ">")));
        isSpinning = false;
        synchronized (spinner) { spinner.notifyAll(); }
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
        behindPinnedCarriers();
        CountDownLatch allAreDown = new CountDownLatch(3);
        inThreads(3, id -> System.out.println("deeper than a stack: " + descend(100_000, allAreDown)));
        descriptions();
    }
}
