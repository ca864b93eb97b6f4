import java.lang.ref.SoftReference;
import java.lang.ref.WeakReference;
import rapidan.Unloading;

public class Asserting {
    static Object held;

    static WeakReference<ClassLoader> heldPlugin() throws Exception {
        held = Leaky.closedPlugin("plugin");
        return new WeakReference<>(held.getClass().getClassLoader());
    }

    public static void main(String[] args) throws Exception {
        WeakReference<ClassLoader> loader = heldPlugin();
        long unloadedBefore = Unloading.counters().classesUnloaded;
        try {
            Unloading.assertUnloaded(loader);
        } catch (AssertionError e) {
            System.out.println(e.getMessage());
        }
        held = args.length > 0 ? new SoftReference<>(held) : null;
        Unloading.assertUnloaded(loader);
        System.out.println("then: " + Unloading.whyAlive(loader));
        System.out.println("unloaded: " + (Unloading.counters().classesUnloaded > unloadedBefore));
    }
}
