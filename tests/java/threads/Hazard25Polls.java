import java.lang.management.ManagementFactory;

/** Hazard 25: the world stops, and a stack is read, beside a loop that makes no call, and beside calls that make no loop. */
public class Hazard25Polls {
    static volatile boolean isBusy, isOver;

    static void loop() {
        while (!isOver) isBusy = true;
    }

    static void recurse(int depth) {
        isBusy = true;
        if (depth == 0 | isOver) return;
        recurse(depth - 1);
        recurse(depth - 1);
    }

    static void collectBeside(String name, Show.Action work) throws InterruptedException {
        isOver = false;
        Thread busy = Threads.start(name, work);
        // More than once, since the first time the thread may be waiting for the compiler.
        for (int round = 0; round < 3; round++) {
            for (isBusy = false; !isBusy; ) Thread.sleep(1);
            System.gc();
            for (isBusy = false; !isBusy; ) Thread.sleep(1);
            StackTraceElement[] stack = ManagementFactory.getThreadMXBean().getThreadInfo(busy.getId(), 3).getStackTrace();
            System.out.println("it is in " + stack[0].getMethodName());
        }
        System.out.println("collected beside " + name + ": " + busy.isAlive());
        isOver = true;
        busy.join();
    }

    public static void main(String[] args) throws InterruptedException {
        collectBeside("a loop", Hazard25Polls::loop);
        collectBeside("a recursion", () -> recurse(100));
    }
}
