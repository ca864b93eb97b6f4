// jdks: 17
import java.lang.management.ManagementFactory;
import java.util.concurrent.locks.LockSupport;

/** A suspended thread does nothing from the moment suspend() returns, and takes no lock from those who wait with it. */
@SuppressWarnings({"deprecation", "removal"})
public class Suspend {
    static final Object LOCK = new Object();
    static volatile long steps;
    static volatile boolean isDone;
    static volatile Object sink;

    static boolean isSuspended(Thread thread) { return ManagementFactory.getThreadMXBean().getThreadInfo(thread.getId()).isSuspended(); }

    static void awaitProgress() throws InterruptedException {
        for (long seen = steps; steps == seen; ) Thread.sleep(1);
    }

    static void suspendWhile(String label, Show.Action step) throws InterruptedException {
        isDone = false;
        Thread thread = Threads.start(label, () -> {
            while (!isDone) {
                step.run();
                steps++;
            }
        });
        int moved = 0;
        for (int round = 0; round < 10; round++) {
            thread.suspend();
            long seen = steps;
            if (round == 5) System.gc();
            Thread.sleep(2);
            if (steps != seen) moved++;
            thread.resume();
            awaitProgress();
        }
        isDone = true;
        thread.join();
        System.out.println(label + ": moved " + moved);
    }

    static void suspendInQueue() throws InterruptedException {
        Runnable enter = () -> { synchronized (LOCK) { System.out.println(Thread.currentThread().getName() + " entered"); } };
        Thread first = new Thread(enter, "first"), second = new Thread(enter, "second");
        synchronized (LOCK) {
            first.start();
            Threads.await(first, Thread.State.BLOCKED);
            first.suspend();
            second.start();
            Threads.await(second, Thread.State.BLOCKED);
        }
        second.join();
        System.out.println("overtaken while suspended: " + isSuspended(first));
        first.resume();
        first.join();
    }

    public static void main(String[] args) throws Exception {
        suspendWhile("looping", () -> {});
        suspendWhile("allocating", () -> sink = new byte[100_000]);
        suspendWhile("in natives", () -> sink = String.valueOf(steps % 10).intern());
        suspendWhile("sleeping", () -> Thread.sleep(1));
        suspendWhile("parked", () -> LockSupport.parkNanos(100_000));
        suspendInQueue();

        for (boolean stops : new boolean[] {false, true}) {
            Thread itself = Threads.start("itself", () -> Show.effect("suspended itself", () -> {
                Thread.currentThread().suspend();
                if (stops) Thread.sleep(Long.MAX_VALUE);
            }));
            while (!isSuspended(itself)) Thread.sleep(1);
            System.out.println(itself.getState());
            if (stops) itself.stop(); else itself.resume();
            itself.join();
            Show.effect("ended", () -> { itself.suspend(); itself.resume(); });
        }
        Show.effect("not started", () -> { new Thread().suspend(); new Thread().resume(); });
    }
}
