import java.lang.management.ManagementFactory;
import java.util.Arrays;

/** Hazard 25: the world stops, and a stack is read, beside a loop that makes no call, and beside calls that make no loop. */
public class LoopsAndCallsPoll {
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

    static void awaitBusy() throws InterruptedException {
        for (isBusy = false; !isBusy; ) Thread.sleep(1);
    }

    static void collectBeside(Show.Action work) throws InterruptedException {
        isOver = false;
        Thread busy = Threads.start("busy", work);
        awaitBusy();
        StackTraceElement[] stack = ManagementFactory.getThreadMXBean().getThreadInfo(busy.getId(), 1).getStackTrace();
        awaitBusy();
        System.gc();
        System.out.println("collected beside " + Arrays.stream(stack).map(StackTraceElement::getMethodName).toList() + ": " + busy.isAlive());
        isOver = true;
        busy.join();
    }

    public static void main(String[] args) throws InterruptedException {
        // More than once, since at first the thread may be waiting for the compiler.
        for (int round = 0; round < 4; round++) {
            collectBeside(LoopsAndCallsPoll::loop);
            collectBeside(() -> recurse(100));
        }
    }
}
