// flags: -XX:+VerifyGC -XX:+EvacuateEveryRegion
import rapidan.Collector;
import rapidan.Collector.Point;

/**
 * Hazard 43: a monitor that is listed as idle finds a new user, and then the pauses that deflate come. The collector is
 * held meanwhile, so that none comes sooner.
 */
public class IdleMonitorReused {
    static boolean isNotified;

    static Object lockWithAnIdleMonitor() throws InterruptedException {
        Object lock = new Object();
        Collector.runUntil(Point.BEFORE_FREEING);
        synchronized (lock) { lock.wait(1); }
        return lock;
    }

    static void expectItToEnd(Thread thread) throws InterruptedException {
        thread.join(30_000);
        Expect.that(!thread.isAlive(), thread.getName(), "was queued on a monitor that is gone");
        Collector.finishCycle();
    }

    static void underAContender(Point point) throws InterruptedException {
        Object lock = lockWithAnIdleMonitor();
        Thread contender;
        synchronized (lock) {
            contender = Threads.start("a contender", () -> { synchronized (lock) { lock.hashCode(); } });
            Threads.await(contender, Thread.State.BLOCKED);
            Collector.runUntil(point);
        }
        expectItToEnd(contender);
    }

    static void underAWaiter(Point point) throws InterruptedException {
        Object lock = lockWithAnIdleMonitor();
        isNotified = false;
        Thread waiter = Threads.start("a waiter", () -> { synchronized (lock) { while (!isNotified) lock.wait(); } });
        Threads.await(waiter, Thread.State.WAITING);
        Collector.runUntil(point);
        synchronized (lock) {
            isNotified = true;
            lock.notify();
        }
        expectItToEnd(waiter);
    }

    public static void main(String[] args) throws InterruptedException {
        for (Point point : new Point[] {Point.AFTER_INIT_MARK, Point.AFTER_FINAL_MARK, Point.BEFORE_UPDATING}) {
            underAContender(point);
            underAWaiter(point);
        }
        Expect.done();
    }
}
