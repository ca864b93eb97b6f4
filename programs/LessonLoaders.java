import java.util.function.IntSupplier;
import rapidan.Collector;
import rapidan.Collector.Point;
import rapidan.lessons.Narrator;
import rapidan.lessons.PrivateLoader;
import rapidan.lessons.SiblingLoader;

/**
 * Lesson 6: a dependency, one handle in a loader's data, keeps its sibling alive.
 *
 * <p>With the argument "early" the sibling is dropped before the first call.
 */
public class LessonLoaders {
    public static class Library {
        private static int tickets;

        public static int nextTicket() {
            return ++tickets;
        }
    }

    public static class Client implements IntSupplier {
        @Override
        public int getAsInt() {
            return Library.nextTicket();
        }
    }

    static ClassLoader library;
    static IntSupplier client;

    static void deploy() throws ReflectiveOperationException {
        library = new PrivateLoader("library", "LessonLoaders$Library");
        library.loadClass("LessonLoaders$Library");
        client = new SiblingLoader("client", "LessonLoaders$Client", "LessonLoaders$Library", library).newInstance();
    }

    static void showLoaders() {
        for (String name : new String[] {"client", "library"}) {
            Narrator.say(name, Collector.lookAtLoaderNamed(name).map(Object::toString).orElse("unloaded"));
        }
    }

    static void callClient() {
        try {
            Narrator.say("ticket", client.getAsInt());
        } catch (NoClassDefFoundError e) {
            Narrator.say("ticket", e);
        }
    }

    public static void main(String[] args) throws ReflectiveOperationException {
        deploy();
        showLoaders();
        if (args.length == 0 || !args[0].equals("early")) callClient();
        showLoaders();

        System.out.println("The program drops the library.");
        library = null;
        Narrator.runUntil(Point.AFTER_FINAL_MARK);
        showLoaders();
        Narrator.finishCycle();
        callClient();

        System.out.println("The program drops the client.");
        client = null;
        Narrator.runUntil(Point.AFTER_FINAL_MARK);
        showLoaders();
        Narrator.finishCycle();
        showLoaders();
    }
}
