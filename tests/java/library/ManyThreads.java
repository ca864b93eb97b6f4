import java.lang.management.*;
import java.util.*;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.ReentrantLock;

/** What the beans say of long chains of waiting threads, of a deep stack, and of more ids than there are threads. */
public class ManyThreads {
    static final ThreadMXBean BEAN = ManagementFactory.getThreadMXBean();
    static final int COUNT = 60, CIRCLE = 7;

    static void descend(int depth) throws InterruptedException {
        if (depth > 0) descend(depth - 1); else Thread.sleep(Long.MAX_VALUE);
    }

    static void holding(Object lock, Show.Action action) throws Throwable {
        if (lock instanceof ReentrantLock reentrant) {
            reentrant.lock();
            action.run();
        } else {
            synchronized (lock) { action.run(); }
        }
    }

    // Each waits for the next. The last few are a circle; the others only lead into it.
    static int awaitedBy(int index) { return index + 1 < COUNT ? index + 1 : COUNT - CIRCLE; }

    static boolean isRight(ThreadInfo info, int index) {
        return info.getThreadName().equals("t" + index) && ("t" + awaitedBy(index)).equals(info.getLockOwnerName());
    }

    static void chain() throws InterruptedException {
        Object[] locks = new Object[COUNT];
        Arrays.setAll(locks, index -> index % 3 == 0 ? new ReentrantLock() : new Object());
        CountDownLatch ready = new CountDownLatch(COUNT);
        long[] ids = new long[COUNT];
        Arrays.setAll(ids, index -> Threads.start("t" + index, () -> holding(locks[index], () -> {
            ready.countDown();
            ready.await();
            holding(locks[awaitedBy(index)], () -> {});
        })).getId());
        for (long id : ids) while (BEAN.getThreadInfo(id).getLockOwnerId() < 0) Thread.sleep(1);

        ThreadInfo[] infos = BEAN.getThreadInfo(ids, true, true);
        int right = 0, monitors = 0, synchronizers = 0, timed = 0;
        for (int index = 0; index < COUNT; index++) {
            if (isRight(infos[index], index) && isRight(BEAN.getThreadInfo(ids[index], 1), index)) right++;
            monitors += infos[index].getLockedMonitors().length;
            if (index > 0) synchronizers += infos[index].getLockedSynchronizers().length;
            if (BEAN.getThreadCpuTime(ids[index]) > 0) timed++;
        }
        System.out.println(right + " owners, " + monitors + " monitors, " + synchronizers + " synchronizers, " + timed + " times");
        // HotSpot also names the threads by which it came to a circle.
        Set<Long> deadlocked = new HashSet<>(Arrays.stream(BEAN.findDeadlockedThreads()).boxed().toList());
        Show.value("of the circle", () -> Arrays.stream(ids, COUNT - CIRCLE, COUNT).filter(deadlocked::contains).count());
        Show.value("traces", () -> Thread.getAllStackTraces().entrySet().stream()
            .filter(entry -> entry.getKey().getName().matches("t\\d+") && entry.getValue().length > 3).count());
    }

    static void contention() throws InterruptedException {
        Object lock = new Object();
        Thread thread;
        synchronized (lock) {
            thread = Threads.start("contender", () -> { synchronized (lock) { lock.wait(); } });
            Threads.await(thread, Thread.State.BLOCKED);
        }
        Threads.await(thread, Thread.State.WAITING);
        Show.value("unmeasured", () -> BEAN.getThreadInfo(thread.getId()).getBlockedTime());
        BEAN.setThreadContentionMonitoringEnabled(true);
        Show.value("reset", () -> BEAN.getThreadInfo(thread.getId()).getBlockedTime());
        synchronized (lock) {
            Thread late = Threads.start("late", () -> { Thread.sleep(30); synchronized (lock) { lock.notify(); } });
            Threads.await(late, Thread.State.BLOCKED);
            Thread.sleep(30);
            ThreadInfo info = BEAN.getThreadInfo(late.getId());
            Show.value("measured", () -> (info.getWaitedTime() >= 25) + " " + (info.getBlockedTime() >= 25) + " " + info.getWaitedCount());
            BEAN.setThreadContentionMonitoringEnabled(false);
            BEAN.setThreadContentionMonitoringEnabled(true);
            Show.value("measured afresh", () -> BEAN.getThreadInfo(late.getId()).getWaitedTime());
        }
    }

    public static void main(String[] args) throws Exception {
        Thread deep = Threads.start("deep", () -> descend(3000));
        Threads.await(deep, Thread.State.TIMED_WAITING);
        Show.value("whole stack", () -> BEAN.getThreadInfo(deep.getId(), Integer.MAX_VALUE).getStackTrace().length / 100);
        long[] unknown = new long[5_000_000];
        Arrays.fill(unknown, Long.MAX_VALUE);
        Show.value("millions of ids", () -> BEAN.getThreadInfo(unknown).length);
        Show.kind("no id", () -> BEAN.getThreadInfo(new long[] {0}, true, true));
        Show.kind("negative id", () -> BEAN.getThreadInfo(new long[] {-1}, true, true));
        contention();
        chain();
        System.exit(0);
    }
}
