// flags: -XX:+EvacuateEveryRegion
import rapidan.CodeView;
import rapidan.Collector;
import rapidan.Collector.Point;
import rapidan.lessons.Narrator;

/**
 * Lesson 7: compiled code embeds an object that moves, and is healed before it runs.
 *
 * <p>The argument is the point of the cycle at which the program calls it.
 */
public class LessonCodeRoots {
    static class Tally {
        int count;
    }

    static final Tally TALLY = new Tally();

    /** The field is static and final, so the compiler puts the object itself into the code. */
    static void tick() {
        TALLY.count++;
    }

    static void showCode(String label) {
        Narrator.say(label, Collector.lookAtCode(LessonCodeRoots.class, "tick").map(CodeView::toString).orElse("none"));
    }

    public static void main(String[] args) {
        tick();
        Collector.compile(LessonCodeRoots.class, "tick");
        showCode("tick()");

        Narrator.runUntil(args.length > 0 ? Point.valueOf(args[0]) : Point.AFTER_FINAL_MARK);
        Narrator.say("the count", TALLY.count); // The interpreter's load barrier has the tally copied.
        showCode("before the call");
        tick();
        showCode("after the call");
        Narrator.say("the count", TALLY.count);

        Narrator.finishCycle();
        showCode("tick()");
    }
}
