// flags: -Xbatch -XX:+IgnoreUnrecognizedVMOptions -XX:+EvacuateEveryRegion
import java.lang.ref.WeakReference;
import java.util.concurrent.CountDownLatch;
import java.util.function.IntUnaryOperator;

/** Code dies under sleeping frames, its neighbours' memory is reused, and the sleepers wake with all their state. */
public class CodeDiesUnderSleepers {
    public static class Guest implements IntUnaryOperator { public int applyAsInt(int x) { return x * 3; } }
    static class Counter { int step() { return 1; } }
    static class Doubled extends Counter { int step() { return 2; } }

    static final String[] NAMES = {"kept"};
    static final CountDownLatch OPEN = new CountDownLatch(0), GATE = new CountDownLatch(1);
    static IntUnaryOperator plugin;
    static Counter counter = new Counter();

    static void pause(CountDownLatch latch, boolean fails) throws InterruptedException {
        latch.await();
        if (fails) throw new IllegalStateException("woken");
    }

    static synchronized int locked(int x) { return x + counter.step(); }

    static String work(int depth, CountDownLatch latch, boolean fails, long wide, double real) throws InterruptedException {
        int before = plugin.applyAsInt(depth) + locked(depth);
        String[] constant = NAMES;
        int[] fresh = {before};
        String inner = "";
        try {
            if (depth == 0) pause(latch, fails);
            else inner = work(depth - 1, latch, fails, wide * 3, real / 2);
        } catch (IllegalStateException e) {
            if (depth < 2) throw e;
            inner = e.getMessage();
        }
        if (latch == OPEN) return inner;
        return inner + " " + constant[0] + fresh[0] + "," + plugin.applyAsInt(depth) + "," + counter.step() + "," + wide + "," + real;
    }

    static WeakReference<ClassLoader> warmUp() throws Exception {
        Isolated loader = new Isolated("CodeDiesUnderSleepers$Guest");
        plugin = loader.make("CodeDiesUnderSleepers$Guest");
        for (int i = 0; i < 6000; i++) work(3, OPEN, i % 64 == 0, i, i);
        return new WeakReference<>(loader);
    }

    public static void main(String[] args) throws Exception {
        WeakReference<ClassLoader> loader = warmUp();
        String[] results = new String[2];
        Thread[] sleepers = new Thread[2];
        for (int i = 0; i < 2; i++) {
            int index = i;
            sleepers[i] = Threads.start("sleeper", () -> results[index] = work(3, GATE, index == 1, 1L << 40, 0.75));
            Threads.await(sleepers[i], Thread.State.WAITING);
        }
        plugin = x -> -x;
        // On HotSpot a compiled frame keeps all that its code names.
        boolean mustUnload = !System.getProperty("java.vm.name").contains("OpenJDK");
        System.out.println("unloaded under the sleepers: " + (!mustUnload || Collect.dies(loader)));
        counter = (Counter) Class.forName("CodeDiesUnderSleepers$Doubled").getDeclaredConstructor().newInstance();
        loader = warmUp();
        plugin = x -> -x;
        System.out.println("and again: " + Collect.dies(loader));
        for (StackTraceElement element : sleepers[0].getStackTrace()) {
            if (element.getClassName().equals("CodeDiesUnderSleepers")) System.out.println(element);
        }
        GATE.countDown();
        for (Thread sleeper : sleepers) sleeper.join();
        System.out.println(String.join("\n", results));
    }
}
