// flags: -XX:+VerifyGC -XX:+EvacuateEveryRegion -XX:CompileThreshold=100000
import java.lang.ref.WeakReference;
import rapidan.Collector;

/** Hazards 32 and 36: whole cycles pass, and classes come and go, between the making of code and its installing. */
public class Hazard32Compiler {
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
        plugin = new Isolated("Hazard32Compiler$Plugin").make("Hazard32Compiler$Plugin");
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
        if (Collector.whileCompiling(Hazard32Compiler.class, name, unchecked)) return;
        Expect.that(!Collector.compile(Hazard32Compiler.class, name), name, "was compiled without a hold");
        unchecked.run();
    }

    static void aConstantMoves() {
        whileCompiling("constant", Hazard32Compiler::constant, System::gc);
        Expect.that(constant() == variable, "it embeds the old copy");
    }

    static void anInlinedClassIsDropped(boolean hasCompiler) throws Exception {
        WeakReference<Object> watched = loadPlugin();
        whileCompiling("callPlugin", Hazard32Compiler::callPlugin, () -> {
            plugin = null;
            Expect.that(Collect.survives(watched) == hasCompiler, "unloaded in the compiler's hands");
        });
        Expect.that(Collect.dies(watched), "the code keeps it");
    }

    static void aQueuedClassIsDropped() throws ReflectiveOperationException {
        WeakReference<Object> watched = loadPlugin();
        whileCompiling("nothing", Hazard32Compiler::nothing, () -> {
            Expect.that(!Collector.compile(plugin.getClass(), "get"), "compiled by a compiler that is held");
            Expect.that(!Collector.whileCompiling(plugin.getClass(), "get", () -> {}), "held twice");
            plugin = null;
            Expect.that(Collect.dies(watched), "the queue keeps it");
        });
    }

    static void anAssumptionEnds() {
        whileCompiling("step", Hazard32Compiler::step, () -> counter = (Counter) Class.forName("Hazard32Compiler$Doubled").getDeclaredConstructor().newInstance());
        Expect.that(step() == 2, "it still assumes one Counter");
    }

    public static void main(String[] args) throws Exception {
        aConstantMoves();
        anInlinedClassIsDropped(Collector.lookAtCode(Hazard32Compiler.class, "constant").isPresent());
        aQueuedClassIsDropped();
        anAssumptionEnds();
        Expect.done();
    }
}
