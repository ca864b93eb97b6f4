// flags: -XX:+VerifyGC -XX:+EvacuateEveryRegion -Xbatch
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.ref.WeakReference;
import java.util.concurrent.Semaphore;
import java.util.function.IntSupplier;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import rapidan.Collector;

/** Hazards 27, 33 and 36: what a sleeping frame keeps when nothing else does, and what it must give up. */
public class WhatFramesKeep {
    public static class Plugin implements IntSupplier, Supplier<int[]> {
        static final int[] STATE = {42};
        static int answer = 42;

        /** Compiled code drops `this`, so only the frame keeps its class. After the trap, that is an interpreter's frame. */
        @Override public int getAsInt() {
            if (traps) answer = 42;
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

    public static class Pure implements LongSupplier {
        @Override public long getAsLong() { return 42; }
    }

    static class Counter { int step() { return 1; } }

    static class Doubled extends Counter { @Override int step() { return 2; } }

    static final Semaphore asleep = new Semaphore(0), alarm = new Semaphore(0);
    public static volatile boolean traps;
    static volatile Object plugin;
    static volatile Counter counter = new Counter();

    static void sleep() {
        asleep.release();
        alarm.acquireUninterruptibly();
    }

    /** Not a constant, so that sleeping is not inlined, where it would trap and leave no compiled frame. */
    static MethodHandle sleep;

    public static void pause() {
        try {
            sleep.invokeExact();
        } catch (Throwable thrown) {
            throw new AssertionError(thrown);
        }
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

    @SuppressWarnings("unchecked")
    static int inlineAfterwards() {
        pause();
        return ((Supplier<int[]>) plugin).get()[0];
    }

    static int assumeOneCounter() {
        pause();
        return counter.step();
    }

    static void warmUp(IntSupplier work, Class<?> holder, String name) {
        for (int i = 0; i < 1000; i++) {
            alarm.release();
            work.getAsInt();
            asleep.acquireUninterruptibly();
        }
        Collector.compile(holder, name);
    }

    static void sleepThrough(IntSupplier work, int expected, Show.Action meanwhile) throws Throwable {
        Thread sleeper = Threads.start("sleeper", () -> Expect.that(work.getAsInt() == expected, "it woke to the wrong value"));
        asleep.acquire();
        meanwhile.run();
        alarm.release();
        sleeper.join();
    }

    static WeakReference<Object> load(String name) throws ReflectiveOperationException {
        plugin = new Isolated("WhatFramesKeep$" + name).make("WhatFramesKeep$" + name);
        return new WeakReference<>(plugin.getClass());
    }

    static void aFrameKeepsItsClass(boolean isInterpreted) throws Throwable {
        WeakReference<Object> watched = load("Plugin");
        warmUp(WhatFramesKeep::callPlugin, plugin.getClass(), "getAsInt");
        traps = isInterpreted;
        sleepThrough(WhatFramesKeep::callPlugin, 42, () -> {
            plugin = null;
            Expect.that(Collect.survives(watched), "unloaded under its frame; interpreted:", isInterpreted);
        });
    }

    static void aFrameKeepsItsConstantsButNotTheirClass() throws Throwable {
        WeakReference<Object> watched = load("Plugin");
        warmUp(WhatFramesKeep::holdConstant, WhatFramesKeep.class, "holdConstant");
        sleepThrough(WhatFramesKeep::holdConstant, 42, () -> {
            plugin = null;
            Expect.that(Collect.dies(watched), "a frame that has left the class keeps it");
        });
    }

    static void anObjectThatWasNeverMadeKeepsItsClass() throws Throwable {
        WeakReference<Object> watched = load("Maker");
        warmUp(WhatFramesKeep::holdVanished, WhatFramesKeep.class, "holdVanished");
        sleepThrough(WhatFramesKeep::holdVanished, 42, () -> {
            plugin = null;
            Expect.that(Collect.survives(watched), "unloaded under an instance");
        });
        Expect.that(Collect.dies(watched), "it outlives the frame");
    }

    /** The next class to be loaded gets the dead one's id, and so would pass the guard of the dead code. */
    static void aFrameLeavesCodeThatHasDied() throws Throwable {
        WeakReference<Object> watched = load("Plugin");
        warmUp(WhatFramesKeep::inlineAfterwards, WhatFramesKeep.class, "inlineAfterwards");
        sleepThrough(WhatFramesKeep::inlineAfterwards, 42, () -> {
            Expect.that(Collect.survives(watched), "unloaded in use");
            plugin = null;
            System.gc();
            load("Plugin");
        });
    }

    static long callPure() { return ((LongSupplier) plugin).getAsLong(); }

    static void codeDiesWithAClassThatGaveItNoConstant() throws Throwable {
        WeakReference<Object> watched = load("Pure");
        for (int i = 0; i < 1000; i++) callPure();
        Collector.compile(WhatFramesKeep.class, "callPure");
        plugin = null;
        Expect.that(Collect.dies(watched) && Collector.lookAtCode(WhatFramesKeep.class, "callPure").isEmpty(), "code outlives what it inlined");
    }

    static void aFrameGivesUpItsAssumption() throws Throwable {
        warmUp(WhatFramesKeep::assumeOneCounter, WhatFramesKeep.class, "assumeOneCounter");
        sleepThrough(WhatFramesKeep::assumeOneCounter, 2, () -> counter = (Counter) Class.forName("WhatFramesKeep$Doubled").getDeclaredConstructor().newInstance());
    }

    public static void main(String[] args) throws Throwable {
        sleep = MethodHandles.lookup().findStatic(WhatFramesKeep.class, "sleep", MethodType.methodType(void.class));
        aFrameKeepsItsClass(false);
        aFrameKeepsItsClass(true);
        aFrameKeepsItsConstantsButNotTheirClass();
        anObjectThatWasNeverMadeKeepsItsClass();
        aFrameLeavesCodeThatHasDied();
        codeDiesWithAClassThatGaveItNoConstant();
        aFrameGivesUpItsAssumption();
        Expect.done();
    }
}
