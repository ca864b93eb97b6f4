// flags: -XX:+VerifyGC -XX:+EvacuateEveryRegion -Xbatch
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.ref.WeakReference;
import java.lang.reflect.Method;
import java.util.function.Supplier;
import rapidan.Collector;
import rapidan.Collector.Point;

/** Hazards 34 and 36: at each point, compiled code is entered or returned to by each route, and its constant is right. */
public class EnteringArmedCode {
    static final Object CONSTANT = new Object();
    static Object variable = CONSTANT;

    static Object direct() { return CONSTANT; }
    static Object byHandle() { return CONSTANT; }
    public static Object byReflection() { return CONSTANT; }

    static class Base implements Supplier<Object> {
        Object virtual() { return CONSTANT; }
        @Override public Object get() { return CONSTANT; }
    }

    static class Second extends Base {
        @Override Object virtual() { return CONSTANT; }
        @Override public Object get() { return CONSTANT; }
    }

    static class Third extends Base {
        @Override Object virtual() { return CONSTANT; }
        @Override public Object get() { return CONSTANT; }
    }

    static final Base[] RECEIVERS = {new Base(), new Second(), new Third()};
    static MethodHandle handle;
    static Method method;

    static boolean eachRouteAgrees() throws Throwable {
        boolean agrees = (Object) handle.invokeExact() == variable & method.invoke(null) == variable;
        for (Base receiver : RECEIVERS) agrees &= receiver.virtual() == variable & ((Supplier<Object>) receiver).get() == variable;
        return agrees;
    }

    /** Long enough to be replaced on the stack. The loop has a frame while the collector runs to the point. */
    static boolean loopAgrees(Runnable midway) {
        boolean agrees = true;
        for (int i = 0; i < 20_000; i++) {
            if (i % 5000 == 4999) (i == 14_999 ? midway : NOTHING).run();
            agrees &= CONSTANT == variable;
        }
        return agrees;
    }

    static final Runnable NOTHING = () -> {};

    public static class Plugin implements Supplier<Object> {
        @Override public Object get() { return "plug-in"; }
    }

    static Object call(Supplier<Object> supplier) { return supplier.get(); }

    static Supplier<Object> plugin;

    static WeakReference<Object> inlinePlugin() throws ReflectiveOperationException {
        plugin = new Isolated("EnteringArmedCode$Plugin").make("EnteringArmedCode$Plugin");
        for (int i = 0; i < 3000; i++) call(plugin);
        Collector.compile(EnteringArmedCode.class, "call");
        return new WeakReference<>(plugin.getClass());
    }

    static void dyingCodeRefusesEntry() throws ReflectiveOperationException {
        WeakReference<Object> watched = inlinePlugin();
        Collector.runUntil(Point.BEFORE_FREEING);
        plugin = null;
        Collector.runUntil(Point.AFTER_FINAL_MARK);
        Expect.that(watched.refersTo(null) && call(RECEIVERS[0]) == variable, "a call of dying code");
        Collector.lookAtCode(EnteringArmedCode.class, "call").ifPresent(code -> Expect.that(!code.oops.toString().contains("Plugin"), code));
        Collector.finishCycle();
    }

    static WeakReference<Object> watchedArgument;

    static Object newArgument() {
        Object argument = new Object();
        watchedArgument = new WeakReference<>(argument);
        return argument;
    }

    static boolean dropsItsArgument(Object argument) {
        argument = null;
        System.gc();
        return watchedArgument.refersTo(null);
    }

    static void anInterpretedCallerHoldsNoArgument() {
        Expect.that(dropsItsArgument(newArgument()), "before it is compiled");
        Collector.compile(EnteringArmedCode.class, "dropsItsArgument");
        Expect.that(dropsItsArgument(newArgument()), "compiled");
    }

    public static void main(String[] args) throws Throwable {
        handle = MethodHandles.lookup().findStatic(EnteringArmedCode.class, "byHandle", MethodType.methodType(Object.class));
        method = EnteringArmedCode.class.getMethod("byReflection");
        for (int i = 0; i < 3000; i++) Expect.that(eachRouteAgrees() && direct() == variable, "warming up");
        for (Point point : Point.values()) {
            Collector.compile(EnteringArmedCode.class, "direct");
            Expect.that(loopAgrees(() -> Collector.runUntil(point)), "a frame that was there");
            boolean isArmed = point == Point.AFTER_FINAL_MARK || point == Point.BEFORE_UNLOADING;
            Collector.lookAtCode(EnteringArmedCode.class, "direct").ifPresent(code -> Expect.that(code.isArmed == isArmed, code));
            Expect.that(direct() == variable && eachRouteAgrees() && loopAgrees(NOTHING), "entering");
            Collector.finishCycle();
        }
        dyingCodeRefusesEntry();
        anInterpretedCallerHoldsNoArgument();
        Expect.done();
    }
}
