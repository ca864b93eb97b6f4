import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import rapidan.Collector;
import rapidan.Collector.Point;
import rapidan.ObjectView;
import rapidan.Recording;
import rapidan.lessons.Narrator;

/**
 * Lesson 9: a young cycle finds a new object through the remembered set, without tracing the old one that holds it.
 *
 * <p>With the argument "drop" the old object is garbage by then.
 */
public class LessonGenerations {
    static class Letter {}

    static class Mailbox {
        Letter letter;
    }

    static Mailbox mailbox = Recording.watch("mailbox", new Mailbox());

    /** A method of its own, so that no variable of main() ever holds the letter. */
    static Reference<Letter> post() {
        mailbox.letter = Recording.watch("letter", new Letter());
        return new WeakReference<>(mailbox.letter);
    }

    static void show(String label, Object... path) {
        ObjectView view = Collector.look(LessonGenerations.class, path);
        StringBuilder words = new StringBuilder().append(view);
        if (view.isYoung) words.append(", young");
        if (view.isRemembered) words.append(", remembered");
        Narrator.say(label, words);
    }

    static void show() {
        show("the mailbox", "mailbox");
        show("its letter", "mailbox", "letter");
    }

    public static void main(String[] args) {
        System.gc(); // An old cycle makes every object old.
        var letter = post();
        show();

        if (args.length > 0 && args[0].equals("drop")) {
            mailbox = null;
            Collector.collectYoung();
            Narrator.say("after a young cycle", letter.refersTo(null) ? "the letter is gone" : "the letter lives");
            System.gc();
            Narrator.say("after an old cycle", letter.refersTo(null) ? "the letter is gone" : "the letter lives");
            return;
        }
        Collector.runYoungUntil(Point.BEFORE_FINAL_MARK);
        System.out.println("BEFORE_FINAL_MARK");
        show();
        Narrator.finishCycle();
        show();
        Collector.collectYoung();
        System.out.println("after another");
        show();
    }
}
