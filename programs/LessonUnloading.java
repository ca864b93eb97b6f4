import rapidan.Collector;
import rapidan.Collector.Point;
import rapidan.Unloading;
import rapidan.lessons.Narrator;
import rapidan.lessons.PrivateLoader;

/**
 * Lesson 8: a dead loader is unlinked, and is freed only when no thread can still be reading it.
 *
 * <p>The argument is for how many milliseconds a slow reader holds up the rendezvous.
 */
public class LessonUnloading {
    public static class Plugin implements Runnable {
        @Override
        public void run() {}
    }

    static void runPluginAndDropIt() throws ReflectiveOperationException {
        Runnable plugin = new PrivateLoader("plugin", "LessonUnloading$Plugin").newInstance();
        plugin.run();
        Collector.compile(plugin.getClass(), "run");
    }

    static void showPlugin(Unloading.Counters before) {
        Narrator.say("in the graph", Collector.lookAtLoaderNamed("plugin").map(Object::toString).orElse("no"));
        Narrator.say("code is freed", Unloading.counters().nmethodsFreed > before.nmethodsFreed);
    }

    public static void main(String[] args) throws ReflectiveOperationException {
        int millis = args.length > 0 ? Integer.parseInt(args[0]) : 100;
        runPluginAndDropIt();
        Narrator.runUntil(Point.BEFORE_UNLOADING);
        Unloading.Counters before = Unloading.counters();
        showPlugin(before);

        System.out.println("A thread that walks the graph steps on the dead loader, and is slow.");
        String name = Collector.lingerOnDeadLoader("plugin", millis);
        System.out.println(Collector.heldAt().orElseThrow());
        Narrator.say("it has read", name);
        showPlugin(before);

        Narrator.runUntil(Point.BEFORE_EVACUATION);
        showPlugin(before);
        Narrator.finishCycle();
    }
}
