// jdks: 21 25
// preview: 21
import java.util.Arrays;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Whatever looks at a stack sees the frames that have not been restored, and not those of the carrier. */
public class VirtualStacks {
    static final ScopedValue<String> NAME = ScopedValue.newInstance();
    static volatile boolean spins, isDone;

    static String own(Stream<StackTraceElement> frames) {
        return frames.filter(frame -> !frame.getClassName().matches("java.lang.(Virtual)?Thread|.*LockSupport|java.lang.System.*|.*JavaLangAccess"))
                .map(frame -> frame.getMethodName() + ":" + frame.getLineNumber()).collect(Collectors.joining(" "));
    }

    static void descend(int depth, Runnable atBottom) {
        Thread.yield();
        if (depth == 0) atBottom.run(); else descend(depth - 1, atBottom);
    }

    static void look() {
        System.out.println(own(Arrays.stream(new Throwable().getStackTrace())));
        System.out.println((String) StackWalker.getInstance().walk(frames -> own(frames.map(frame -> {
            System.gc();
            return frame.toStackTraceElement();
        }))));
        System.out.println(StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE).getCallerClass());
    }

    static void park() {
        while (!isDone) LockSupport.park();
    }

    static void spin() {
        spins = true;
        while (spins) continue;
    }

    static int overflow(int depth) { return overflow(depth + 1) + 1; }

    static void readAfterOverflow() {
        try {
            overflow(0);
        } catch (StackOverflowError e) {
            System.out.println("bound to " + NAME.get());
        }
    }

    public static void main(String[] args) throws Exception {
        for (int round = 0; round < 2; round++) {
            Thread.startVirtualThread(() -> descend(3, VirtualStacks::look)).join();
            Thread.startVirtualThread(() -> ScopedValue.where(NAME, "outer").run(() -> {
                ScopedValue.where(NAME, "inner").run(() -> descend(2, VirtualStacks::readAfterOverflow));
                descend(2, () -> System.out.println("bound to " + NAME.get()));
            })).join();

            isDone = false;
            Thread parked = Thread.startVirtualThread(() -> descend(2, VirtualStacks::park));
            Threads.await(parked, Thread.State.WAITING);
            System.out.println(own(Arrays.stream(parked.getStackTrace())));
            isDone = true;
            LockSupport.unpark(parked);
            parked.join();

            Thread running = Thread.startVirtualThread(() -> descend(2, VirtualStacks::spin));
            while (!spins) Thread.onSpinWait();
            System.out.println(own(Arrays.stream(running.getStackTrace()).dropWhile(frame -> !frame.getMethodName().equals("descend"))));
            spins = false;
            running.join();

            Thread.startVirtualThread(() -> {
                for (int i = 0; i < 5000; i++) ScopedValue.where(NAME, "warm").run(() -> descend(3, NAME::get));
            }).join();
        }
        ScopedValue.where(NAME, "platform").run(VirtualStacks::readAfterOverflow);
    }
}
