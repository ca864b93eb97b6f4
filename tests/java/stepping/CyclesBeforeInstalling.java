// flags: -XX:+VerifyGC -XX:+EvacuateEveryRegion -XX:CompileThreshold=100000
import java.lang.ref.WeakReference;
import rapidan.Collector;

/** Hazards 32 and 36: whole cycles pass, and classes come and go, between the making of code and its installing. */
public class CyclesBeforeInstalling {
    public interface Source { Object get(); }

    public static class Plugin implements Source {
        @Override public Object get() { return CONSTANT; }
    }

    static class Counter { int step() { return 1; } }

    static class Doubled extends Counter { @Override int step() { return 2; } }

    public static final Object CONSTANT = new Object();
    static volatile Object variable = CONSTANT;
    static Source plugin;
    static Counter counter = new Counter();

    static Object callPlugin() { return plugin.get(); }
    static Object constant() { return CONSTANT; }
    static int step() { return counter.step(); }
    static void nothing() {}

    static WeakReference<Object> loadPlugin() throws ReflectiveOperationException {
        plugin = new Isolated("CyclesBeforeInstalling$Plugin").make("CyclesBeforeInstalling$Plugin");
        return new WeakReference<>(plugin.getClass());
    }

    /** With no compiler, the action simply runs. */
    static void whileCompiling(String name, Runnable warmUp, Show.Action action) {
        Runnable unchecked = () -> {
            try {
                action.run();
            } catch (Throwable thrown) {
                throw new AssertionError(thrown);
            }
        };
        for (int i = 0; i < 100; i++) warmUp.run();
        if (Collector.whileCompiling(CyclesBeforeInstalling.class, name, unchecked)) return;
        Expect.that(!Collector.compile(CyclesBeforeInstalling.class, name), name, "was compiled without a hold");
        unchecked.run();
    }

    static void aConstantMoves() {
        whileCompiling("constant", CyclesBeforeInstalling::constant, System::gc);
        Expect.that(constant() == variable, "it embeds the old copy");
    }

    static void anInlinedClassIsDropped(boolean hasCompiler) throws Exception {
        WeakReference<Object> watched = loadPlugin();
        whileCompiling("callPlugin", CyclesBeforeInstalling::callPlugin, () -> {
            plugin = null;
            Expect.that(Collect.survives(watched) == hasCompiler, "unloaded in the compiler's hands");
        });
        Expect.that(Collect.dies(watched), "the code keeps it");
    }

    static void aQueuedClassIsDropped() throws ReflectiveOperationException {
        WeakReference<Object> watched = loadPlugin();
        whileCompiling("nothing", CyclesBeforeInstalling::nothing, () -> {
            Expect.that(!Collector.compile(plugin.getClass(), "get"), "compiled by a compiler that is held");
            Expect.that(!Collector.whileCompiling(plugin.getClass(), "get", () -> {}), "held twice");
            plugin = null;
            Expect.that(Collect.dies(watched), "the queue keeps it");
        });
    }

    static void anAssumptionEnds() {
        whileCompiling("step", CyclesBeforeInstalling::step, () -> counter = (Counter) Class.forName("CyclesBeforeInstalling$Doubled").getDeclaredConstructor().newInstance());
        Expect.that(step() == 2, "it still assumes one Counter");
    }

    public static void main(String[] args) throws Exception {
        aConstantMoves();
        anInlinedClassIsDropped(Collector.lookAtCode(CyclesBeforeInstalling.class, "constant").isPresent());
        aQueuedClassIsDropped();
        anAssumptionEnds();
        Expect.done();
    }
}
