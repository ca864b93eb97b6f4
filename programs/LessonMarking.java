import rapidan.Collector;
import rapidan.Collector.Point;
import rapidan.ObjectView;
import rapidan.Recording;
import rapidan.lessons.Narrator;

/**
 * Lesson 2: the program hides an object from marking, and the marking barrier finds it.
 *
 * <p>With the argument "drop" it throws the object away instead.
 */
public class LessonMarking {
    static class Coin {}

    static class Purse {
        Coin coin;
    }

    /** A method of its own, so that no variable of main() ever holds the coin. */
    static Purse fullPurse() {
        Purse purse = Recording.watch("old purse", new Purse());
        purse.coin = Recording.watch("coin", new Coin());
        return purse;
    }

    public static void main(String[] args) {
        boolean drops = args.length > 0 && args[0].equals("drop");
        Purse old = fullPurse();
        Narrator.say("the coin", Collector.look(old, "coin"));

        Narrator.runUntil(Point.AFTER_MARK_ROOTS);
        Narrator.say("the old purse", Collector.look(old));
        Narrator.say("its coin", Collector.look(old, "coin"));
        Purse fresh = Recording.watch("new purse", new Purse());
        if (!drops) fresh.coin = old.coin; // Marking never scans a new object,
        old.coin = null; // and will find nothing here.
        ObjectView moved = Collector.look(fresh, "coin");
        Narrator.say("the new purse", Collector.look(fresh));
        Narrator.say("its coin", moved);

        Narrator.runUntil(Point.BEFORE_FINAL_MARK);
        Narrator.say("the coin", Collector.look(fresh, "coin"));
        Narrator.finishCycle();
        Narrator.say("the coin", Collector.look(fresh, "coin"));
    }
}
