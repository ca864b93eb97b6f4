import rapidan.Collector.Point;
import rapidan.lessons.Narrator;

/**
 * Lesson 5: each safepoint does a fixed amount of cleaning; add -Xlog:safepoint,safepointcleanup=debug.
 *
 * <p>With the argument "sleep" no cycle comes, and the VM makes a safepoint of its own.
 */
public class LessonCleanup {
    static final Object[] LOCKS = new Object[200];

    /** Waiting needs a monitor, which outlasts the wait. */
    static void leaveIdleMonitors() throws InterruptedException {
        for (int i = 0; i < LOCKS.length; i++) {
            LOCKS[i] = new Object();
            synchronized (LOCKS[i]) {
                LOCKS[i].wait(1);
            }
        }
        Narrator.say("monitors left idle", LOCKS.length);
    }

    public static void main(String[] args) throws InterruptedException {
        leaveIdleMonitors();
        if (args.length > 0 && args[0].equals("sleep")) {
            Thread.sleep(3000);
            return;
        }
        Narrator.runUntil(Point.AFTER_INIT_MARK);
        Narrator.runUntil(Point.AFTER_FINAL_MARK);
        Narrator.finishCycle();
    }
}
