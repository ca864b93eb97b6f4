// flags: -XX:+VerifyGC -XX:+EvacuateEveryRegion -Xbatch -Xmx8m
// flags: -XX:+StressDeoptimization -XX:CompileOnly=ReferencesInTransit$Subject::*
import java.lang.ref.WeakReference;
import java.lang.reflect.Array;
import java.util.function.Supplier;
import rapidan.Collector;
import rapidan.Collector.Point;

/**
 * Hazard 24: at each point, references pass between compiled code and the interpreter by each route. With these flags,
 * a frame that has lived through a pause is deoptimized as it is returned to.
 */
public class ReferencesInTransit {
    static class Carrier extends RuntimeException {
        Carrier() { super(null, null, false, false); }
    }

    static volatile Object argument = new Object(), result = new Object(), constant = Subject.CONSTANT;
    static volatile Carrier thrown = new Carrier();
    static Object garbage;
    static final Object[] RESULTS = {result};

    /** Each has a frame while `midway` runs, and then compares what it holds with fresh loads. No array is made until then. */
    static class Subject {
        static final Object CONSTANT = new Object();

        static boolean agree(Object held, Object[] vanished, Object returned) {
            return held == argument & vanished[0] == argument & vanished[1] == constant & returned == result;
        }

        synchronized boolean returning(Object held, Supplier<Object> midway) {
            Object[] vanished = {held, CONSTANT};
            return agree(held, vanished, midway.get()) & Thread.holdsLock(this);
        }

        boolean catching(Object held, Supplier<Object> midway) {
            Object[] vanished = {held, CONSTANT};
            try {
                midway.get();
                return false;
            } catch (Carrier caught) {
                return agree(held, vanished, result) & caught == thrown;
            }
        }

        /** It starts in the interpreter, which enters the loop's code, armed or not. */
        boolean looping(Object held, Supplier<Object> midway) {
            Object returned = midway.get();
            boolean agrees = true;
            for (int i = 0; i < 5000; i++) agrees &= held == argument & returned == result & CONSTANT == constant;
            return agrees;
        }

        static boolean callingNative(Object held) {
            Object[] vanished = {held, CONSTANT};
            Object returned = Array.get(RESULTS, 0);
            return vanished[0] == argument & vanished[1] == constant & returned == result;
        }
    }

    static Object pass(Point point, boolean throwing) {
        if (point != null) Collector.runUntil(point);
        if (throwing) throw thrown;
        return result;
    }

    static void eachRoute(Subject subject, Point point) {
        Expect.that(subject.returning(argument, () -> pass(point, false)), "returning");
        Expect.that(subject.catching(argument, () -> pass(point, true)), "catching");
        if (point == null) return;
        Expect.that(subject.looping(argument, () -> pass(point, false)), "looping");
        Collector.finishCycle();
    }

    static long roomBytes() {
        Runtime runtime = Runtime.getRuntime();
        return runtime.maxMemory() - runtime.totalMemory() + runtime.freeMemory();
    }

    /** In the end only deoptimization allocates, so that is where the heap runs out and the thread waits through Final Mark with its result in transit. */
    static void aCycleInTheMiddleOfDeoptimizing() {
        WeakReference<Object> untilTheCycle = new WeakReference<>(new Object());
        Collector.runUntil(Point.BEFORE_FINAL_MARK);
        while (roomBytes() > 3 << 20 && !untilTheCycle.refersTo(null)) garbage = new byte[10_000];
        boolean agrees = true;
        while (!untilTheCycle.refersTo(null)) agrees &= Subject.callingNative(argument);
        Expect.that(agrees, "the result went stale");
    }

    public static void main(String[] args) {
        Subject subject = new Subject();
        for (int i = 0; i < 1000; i++) {
            eachRoute(subject, null);
            Subject.callingNative(argument);
        }
        for (String name : new String[] {"returning", "catching", "callingNative"}) Collector.compile(Subject.class, name);
        for (Point point : Point.values()) eachRoute(subject, point);
        aCycleInTheMiddleOfDeoptimizing();
        Expect.done();
    }
}
