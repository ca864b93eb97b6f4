// flags: -XX:+VerifyGC -XX:+EvacuateEveryRegion -Xbatch
import rapidan.Collector;
import rapidan.Collector.Point;
import rapidan.ObjectView.Mark;

/** Hazards 1 and 6 by the bytecodes that EveryRouteToASlot leaves out: plain fields, statics and constants. */
public class BytecodeBarriers {
    static Object shared;
    Object field;

    static Object[] takeBoth(BytecodeBarriers holder) {
        Object[] taken = {holder.field, shared};
        holder.field = shared = null;
        return taken;
    }

    static String constant() { return "only this test has it"; }

    static BytecodeBarriers fillBoth() {
        BytecodeBarriers holder = new BytecodeBarriers();
        holder.field = new Object();
        shared = new Object();
        return holder;
    }

    static void overwritesAreLogged() {
        BytecodeBarriers holder = fillBoth();
        Collector.runUntil(Point.AFTER_MARK_ROOTS);
        Object[] hidden = takeBoth(holder);
        Collector.runUntil(Point.AFTER_FINAL_MARK);
        for (int i = 0; i < hidden.length; i++) Expect.that(Collector.look(hidden, i).mark == Mark.MARKED, i);
        Collector.finishCycle();
    }

    static void oldCopiesAreNeverSeen() {
        BytecodeBarriers holder = fillBoth();
        Object field = holder.field, global = shared, text = constant();
        Collector.runUntil(Point.AFTER_FINAL_MARK);
        Object[] taken = takeBoth(holder);
        Expect.that(taken[0] == field && taken[1] == global && constant() == text, "an old copy");
        Collector.finishCycle();
    }

    public static void main(String[] args) throws Throwable {
        Routes.coldThenHot(() -> takeBoth(fillBoth())[0] = constant(), () -> {
            overwritesAreLogged();
            oldCopiesAreNeverSeen();
        });
        Expect.done();
    }
}
