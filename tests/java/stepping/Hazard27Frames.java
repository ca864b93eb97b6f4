// flags: -XX:+VerifyGC -XX:+EvacuateEveryRegion -Xbatch
import java.lang.ref.WeakReference;
import java.util.concurrent.Semaphore;
import java.util.function.IntSupplier;
import java.util.function.Supplier;
import rapidan.Collector;

/** Hazards 27 and 36: what a sleeping frame keeps when nothing else does, and what it must give up. */
public class Hazard27Frames {
    public static class Plugin implements IntSupplier, Supplier<int[]> {
        static final int[] STATE = {42};
        static int answer = 42;

        /** It has no use for `this`, so only the frame keeps its class. */
        @Override public int getAsInt() {
            pause();
            return answer;
        }

        @Override public int[] get() { return STATE; }
    }

    public static class Maker implements Supplier<IntSupplier>, IntSupplier {
        static int answer = 42;

        @Override public IntSupplier get() { return new Maker(); }
        @Override public int getAsInt() { return answer; }
    }

    static class Counter { int step() { return 1; } }

    static class Doubled extends Counter { @Override int step() { return 2; } }

    static final Semaphore asleep = new Semaphore(0), alarm = new Semaphore(0);
    static volatile Object plugin;
    static volatile Counter counter = new Counter();

    public static void pause() {
        asleep.release();
        alarm.acquireUninterruptibly();
    }

    static int callPlugin() { return ((IntSupplier) plugin).getAsInt(); }

    /** Once compiled, the array is a constant that only the frame's state names. */
    @SuppressWarnings("unchecked")
    static int holdConstant() {
        int[] held = ((Supplier<int[]>) plugin).get();
        pause();
        return held[0];
    }

    /** Once compiled, the instance is not made unless the frame is deoptimized. */
    @SuppressWarnings("unchecked")
    static int holdVanished() {
        IntSupplier held = ((Supplier<IntSupplier>) plugin).get();
        pause();
        return held.getAsInt();
    }

    static int assumeOneCounter() {
        pause();
        return counter.step();
    }

    static void warmUp(IntSupplier work, int calls, Class<?> holder, String name) {
        for (int i = 0; i < calls; i++) {
            alarm.release();
            work.getAsInt();
            asleep.acquireUninterruptibly();
        }
        if (calls > 0) Collector.compile(holder, name);
    }

    static void sleepThrough(IntSupplier work, int expected, Show.Action meanwhile) throws Throwable {
        Thread sleeper = Threads.start("sleeper", () -> Expect.that(work.getAsInt() == expected, "it woke to the wrong value"));
        asleep.acquire();
        meanwhile.run();
        alarm.release();
        sleeper.join();
    }

    static WeakReference<Object> load(String name) throws ReflectiveOperationException {
        plugin = new Isolated("Hazard27Frames$" + name).make("Hazard27Frames$" + name);
        return new WeakReference<>(plugin.getClass());
    }

    static void aFrameKeepsItsClass(int calls) throws Throwable {
        WeakReference<Object> watched = load("Plugin");
        warmUp(Hazard27Frames::callPlugin, calls, plugin.getClass(), "getAsInt");
        sleepThrough(Hazard27Frames::callPlugin, 42, () -> {
            plugin = null;
            Expect.that(Collect.survives(watched), "unloaded under its frame, after so many calls:", calls);
        });
    }

    static void aFrameKeepsItsConstantsButNotTheirClass() throws Throwable {
        WeakReference<Object> watched = load("Plugin");
        warmUp(Hazard27Frames::holdConstant, 1000, Hazard27Frames.class, "holdConstant");
        sleepThrough(Hazard27Frames::holdConstant, 42, () -> {
            plugin = null;
            Expect.that(Collect.dies(watched), "a frame that has left the class keeps it");
        });
    }

    static void anObjectThatWasNeverMadeKeepsItsClass() throws Throwable {
        WeakReference<Object> watched = load("Maker");
        warmUp(Hazard27Frames::holdVanished, 1000, Hazard27Frames.class, "holdVanished");
        sleepThrough(Hazard27Frames::holdVanished, 42, () -> {
            plugin = null;
            Expect.that(Collect.survives(watched), "unloaded under an instance");
        });
        Expect.that(Collect.dies(watched), "it outlives the frame");
    }

    static void aFrameGivesUpItsAssumption() throws Throwable {
        warmUp(Hazard27Frames::assumeOneCounter, 1000, Hazard27Frames.class, "assumeOneCounter");
        sleepThrough(Hazard27Frames::assumeOneCounter, 2, () -> counter = (Counter) Class.forName("Hazard27Frames$Doubled").getDeclaredConstructor().newInstance());
    }

    public static void main(String[] args) throws Throwable {
        aFrameKeepsItsClass(0);
        aFrameKeepsItsClass(1000);
        aFrameKeepsItsConstantsButNotTheirClass();
        anObjectThatWasNeverMadeKeepsItsClass();
        aFrameGivesUpItsAssumption();
        Expect.done();
    }
}
