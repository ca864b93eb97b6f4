// flags: -XX:+VerifyGC -XX:+EvacuateEveryRegion
import java.lang.management.ManagementFactory;
import java.lang.management.MonitorInfo;
import java.util.concurrent.CountDownLatch;
import rapidan.Collector;
import rapidan.Collector.Point;

/** Hazards 12, 22, 23 and 42: a thread that slept through a pause is read, and wakes, at each point; another starts. */
public class SleepingStacks {
    static final int DEPTH = 50;

    static class Cell { int visits; }

    static class Sleeper extends Thread {
        final Cell[] cells = new Cell[DEPTH];
        final CountDownLatch asleep = new CountDownLatch(1), alarm = new CountDownLatch(1);

        void descend(int depth) throws InterruptedException {
            if (depth == DEPTH) {
                asleep.countDown();
                alarm.await();
                return;
            }
            Cell cell = cells[depth] = new Cell();
            int hash = cell.hashCode();
            synchronized (cell) {
                descend(depth + 1);
                cell.visits++;
            }
            Expect.that(cell == cells[depth] && cell.hashCode() == hash && !Thread.holdsLock(cell), "frame", depth);
        }

        @Override
        public void run() {
            try {
                descend(0);
            } catch (InterruptedException e) {
                throw new AssertionError(e);
            }
        }

        Sleeper fallAsleep() throws InterruptedException {
            start();
            asleep.await();
            return this;
        }

        void inspect() {
            MonitorInfo[] locks = ManagementFactory.getThreadMXBean().getThreadInfo(new long[] {getId()}, true, false)[0].getLockedMonitors();
            Expect.that(locks.length == DEPTH && getStackTrace().length > DEPTH, locks.length);
            for (int i = 0; i < DEPTH; i++) Expect.that(locks[i].getIdentityHashCode() == cells[DEPTH - 1 - i].hashCode(), "lock", i);
        }

        void wake() throws InterruptedException {
            alarm.countDown();
            join();
        }
    }

    /** Notifying changes the copy of its Thread, while its own root still names the original. */
    static void aSleeperIsReadThroughItsCopy() throws InterruptedException {
        Object lock = new Object();
        Thread waiter = Threads.start("waiter", () -> { synchronized (lock) { lock.wait(); } });
        Threads.await(waiter, Thread.State.WAITING);
        Collector.runUntil(Point.AFTER_FINAL_MARK);
        synchronized (lock) {
            lock.notify();
            Expect.that(ManagementFactory.getThreadMXBean().getThreadInfo(waiter.getId()).getThreadState() == Thread.State.BLOCKED, "its state");
        }
        Collector.finishCycle();
    }

    public static void main(String[] args) throws InterruptedException {
        for (Point point : Point.values()) {
            Sleeper inspected = new Sleeper().fallAsleep(), woken = new Sleeper().fallAsleep();
            Collector.failEveryNthCopy(point.ordinal() % 2 * 3);
            Collector.runUntil(point);
            inspected.inspect();
            woken.wake();
            Sleeper started = new Sleeper().fallAsleep();
            Collector.finishCycle();
            for (Sleeper sleeper : new Sleeper[] {inspected, woken, started}) {
                sleeper.wake();
                for (Cell cell : sleeper.cells) Expect.that(cell.visits == 1, "a write was lost", point);
            }
        }
        Collector.failEveryNthCopy(0);
        aSleeperIsReadThroughItsCopy();
        Expect.done();
    }
}
