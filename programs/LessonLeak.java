// flags: -XX:ExpectUnloaded=plugin -XX:LeakReport=-
import java.util.ArrayList;
import java.util.List;
import rapidan.lessons.PrivateLoader;

/**
 * Lesson 11: a plug-in leaves two references behind, and its loader cannot unload.
 *
 * <p>Each argument, "listener" or "session", makes it clean up one of them.
 */
public class LessonLeak {
    public static final List<Runnable> LISTENERS = new ArrayList<>();
    public static final ThreadLocal<Object> SESSION = new ThreadLocal<>();

    public static class Plugin implements Runnable {
        @Override
        public void run() {
            LISTENERS.add(this);
            SESSION.set(this);
        }
    }

    public static void main(String[] args) throws ReflectiveOperationException {
        new PrivateLoader("plugin", "LessonLeak$Plugin").<Runnable>newInstance().run();
        if (List.of(args).contains("listener")) LISTENERS.clear();
        if (List.of(args).contains("session")) SESSION.remove();
    }
}
