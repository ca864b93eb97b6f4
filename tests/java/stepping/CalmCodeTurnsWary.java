// flags: -XX:+VerifyGC -XX:+EvacuateEveryRegion -Xbatch
import java.lang.invoke.*;
import rapidan.Collector;
import rapidan.Collector.Point;

/**
 * Hazard 11: compiled code leaves out its load barriers while nothing moves, so it must notice when objects begin to.
 * Each method loads an object from a slot that no barrier has healed yet, and compares it with the object's copy.
 */
public class CalmCodeTurnsWary {
    static class Holder {
        Object unhealed = new Object(), other = unhealed;
    }

    static final RuntimeException FAILURE = new RuntimeException();
    static boolean steps;
    static Object copy;
    static MethodHandle opaque; // No constant, so its target is not inlined.

    static Object startMoving(Holder holder, boolean fails) {
        if (steps) Collector.runUntil(Point.AFTER_FINAL_MARK);
        copy = holder.other;
        if (fails) throw FAILURE;
        return copy;
    }

    static boolean onEntry(Holder holder, Object moved) { return holder.unhealed == moved; }

    static boolean afterCall(Holder holder, MethodHandle start) throws Throwable {
        Object moved = (Object) start.invokeExact(holder, false);
        return holder.unhealed == moved;
    }

    static boolean inHandler(Holder holder, MethodHandle start) throws Throwable {
        try {
            return (Object) start.invokeExact(holder, true) == null;
        } catch (RuntimeException expected) {
            return holder.unhealed == copy;
        }
    }

    /** Its loop is entered from the interpreter, and reads the slot for the first time in its last turn. */
    static boolean inLoop(Holder[] holders, Object moved) {
        int same = 0;
        for (int i = 0; i < 40_000; i++) same += holders[i / 39_999].unhealed == moved ? 1 : 0;
        return same == 1;
    }

    static boolean agrees(int route) throws Throwable {
        Holder holder = new Holder();
        boolean agrees = switch (route) {
            case 0 -> (boolean) find("onEntry", Holder.class, Object.class).invoke(holder, startMoving(holder, false));
            case 1 -> afterCall(holder, opaque);
            case 2 -> inHandler(holder, opaque);
            default -> inLoop(new Holder[] {new Holder(), holder}, startMoving(holder, false));
        };
        if (steps) Collector.finishCycle();
        return agrees;
    }

    static MethodHandle find(String name, Class<?>... parameters) throws ReflectiveOperationException {
        return MethodHandles.lookup().unreflect(CalmCodeTurnsWary.class.getDeclaredMethod(name, parameters));
    }

    public static void main(String[] args) throws Throwable {
        opaque = find("startMoving", Holder.class, boolean.class);
        for (int i = 0; i < 60; i++) agrees(i % 3);
        for (String name : new String[] {"onEntry", "afterCall", "inHandler"}) Collector.compile(CalmCodeTurnsWary.class, name);
        steps = true;
        for (int route = 0; route < 4; route++) Expect.that(agrees(route), "an old copy was loaded by route", route);
        Expect.done();
    }
}
