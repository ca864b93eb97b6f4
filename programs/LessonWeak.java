import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import rapidan.Collector;
import rapidan.Collector.Point;
import rapidan.ObjectView;
import rapidan.Recording;
import rapidan.lessons.Narrator;

/**
 * Lesson 4: get() saves a weakly held object before Final Mark, and cannot after it.
 *
 * <p>With the argument "peek" it only asks refersTo().
 */
public class LessonWeak {
    static class Page {}

    public static void main(String[] args) throws InterruptedException {
        boolean peeks = args.length > 0 && args[0].equals("peek");
        ReferenceQueue<Page> queue = new ReferenceQueue<>();
        WeakReference<Page> early = new WeakReference<>(Recording.watch("early page", new Page()));
        WeakReference<Page> late = new WeakReference<>(Recording.watch("late page", new Page()), queue);
        Narrator.say("early's referent", Collector.look(early, "referent"));

        Narrator.runUntil(Point.AFTER_MARK_ROOTS);
        Page saved = peeks ? null : early.get();
        ObjectView afterGet = Collector.look(early, "referent");
        Narrator.say("early is cleared", early.refersTo(null));
        Narrator.say("early's referent", afterGet);

        Narrator.runUntil(Point.AFTER_FINAL_MARK);
        Narrator.say("early's referent", Collector.look(early, "referent"));
        Narrator.say("late's referent", Collector.look(late, "referent"));
        Narrator.say("late.get()", late.get());

        Narrator.runUntil(Point.BEFORE_UNLOADING);
        Narrator.say("late's referent", Collector.look(late, "referent"));

        Narrator.finishCycle();
        Narrator.say("early has its page", saved != null && early.get() == saved);
        Narrator.say("late is queued", queue.remove() == late);
    }
}
