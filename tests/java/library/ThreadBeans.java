import java.lang.management.*;
import java.util.*;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.ReentrantLock;

/** ThreadInfo says what each thread waits for, who has it, and which frame took each lock. */
public class ThreadBeans {
    static class Outer {}
    static class Inner {}

    static final com.sun.management.ThreadMXBean BEAN = (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
    static final Object OUTER = new Outer(), INNER = new Inner(), SIGNAL = new int[0];
    static final ReentrantLock LOCK = new ReentrantLock();
    static volatile Object sink;

    static synchronized void holdAndWait() throws InterruptedException {
        synchronized (OUTER) {
            LOCK.lock();
            lockAgainAndWait();
        }
    }

    static void lockAgainAndWait() throws InterruptedException {
        synchronized (INNER) {
            synchronized (SIGNAL) {
                while (true) SIGNAL.wait();
            }
        }
    }

    static void describe(Thread thread) {
        ThreadInfo info = BEAN.getThreadInfo(new long[] {thread.getId()}, true, true)[0];
        System.out.println(info.getThreadName() + " " + info.getThreadState() + " in " + info.getStackTrace()[0].getMethodName()
            + " on " + (info.getLockInfo() == null ? null : info.getLockInfo().getClassName()) + " of " + info.getLockOwnerName()
            + ", blocked " + (info.getBlockedCount() > 0 && thread.getState() == Thread.State.BLOCKED) + ", native " + info.isInNative());
        for (MonitorInfo monitor : info.getLockedMonitors())
            System.out.println("  holds " + monitor.getClassName() + " at " + monitor.getLockedStackDepth() + " " + monitor.getLockedStackFrame());
        for (LockInfo lock : info.getLockedSynchronizers()) System.out.println("  owns " + lock.getClassName());
    }

    static Thread started(String name, Thread.State state, Show.Action action) throws InterruptedException {
        Thread thread = Threads.start(name, action);
        Threads.await(thread, state);
        return thread;
    }

    static void mixedDeadlock() throws InterruptedException {
        Object monitor = new Object();
        ReentrantLock lock = new ReentrantLock();
        CountDownLatch ready = new CountDownLatch(2);
        Threads.start("monitor first", () -> { synchronized (monitor) { ready.countDown(); ready.await(); lock.lock(); } });
        Threads.start("lock first", () -> { lock.lock(); ready.countDown(); ready.await(); synchronized (monitor) { sink = monitor; } });
        while (BEAN.findDeadlockedThreads() == null) Thread.sleep(1);
        Show.value("deadlocked", () -> Arrays.stream(BEAN.getThreadInfo(BEAN.findDeadlockedThreads())).map(ThreadInfo::getThreadName).sorted().toList());
        Show.value("by monitors alone", BEAN::findMonitorDeadlockedThreads);
    }

    public static void main(String[] args) throws Exception {
        Thread holder = started("holder", Thread.State.WAITING, ThreadBeans::holdAndWait);
        List<Thread> threads = List.of(holder,
            started("entering", Thread.State.BLOCKED, () -> { synchronized (OUTER) { sink = OUTER; } }),
            started("calling", Thread.State.BLOCKED, ThreadBeans::holdAndWait),
            started("parked", Thread.State.WAITING, LOCK::lock),
            started("sleeping", Thread.State.TIMED_WAITING, () -> Thread.sleep(1L << 40)));
        System.gc();
        threads.forEach(ThreadBeans::describe);
        Show.value("no deadlock yet", BEAN::findDeadlockedThreads);
        Show.value("limited depth", () -> BEAN.getThreadInfo(holder.getId(), 2).getStackTrace().length);
        Show.value("all traces", () -> Thread.getAllStackTraces().get(holder)[2]);
        Show.value("all dumped", () -> Arrays.stream(BEAN.dumpAllThreads(true, true)).filter(info -> info.getThreadId() == holder.getId()).count());
        mixedDeadlock();

        Thread ended = Threads.start("ended", () -> {});
        ended.join();
        Show.value("an ended thread", () -> BEAN.getThreadInfo(ended.getId()) + " " + BEAN.getThreadCpuTime(ended.getId()) + " " + ended.getStackTrace().length);
        Show.value("times", () -> BEAN.getThreadCpuTime(holder.getId()) > 0 && BEAN.getCurrentThreadUserTime() > 0);
        long before = BEAN.getCurrentThreadAllocatedBytes();
        for (int i = 0; i < 100; i++) sink = new byte[10_000];
        Show.value("allocated, in 100 KB", () -> (BEAN.getCurrentThreadAllocatedBytes() - before) / 100_000 / 5 * 5);
        BEAN.resetPeakThreadCount();
        Show.value("counts", () -> BEAN.getPeakThreadCount() == BEAN.getThreadCount() && BEAN.getThreadCount() - BEAN.getDaemonThreadCount() == 8);
        System.exit(0);
    }
}
