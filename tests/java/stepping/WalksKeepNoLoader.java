// flags: -XX:+VerifyGC -XX:+EvacuateEveryRegion -Xint
import java.lang.management.ManagementFactory;
import java.lang.ref.WeakReference;
import rapidan.Collector;
import rapidan.Collector.Point;
import rapidan.Unloading;

/**
 * Hazards 31 and 44: neither a walk of all loaders nor an idle monitor keeps a loader for even one more cycle. It runs
 * interpreted, since a compilation that meets a class in a profile does keep it for that cycle.
 */
public class WalksKeepNoLoader {
    public static class Plugin {}

    static ClassLoader survivor;
    static Object[] instances;

    static WeakReference<ClassLoader> loadWithIdleMonitors() throws Exception {
        Isolated loader = new Isolated("WalksKeepNoLoader$Plugin");
        instances = new Object[100]; // More than one safepoint deflates.
        for (int i = 0; i < instances.length; i++) instances[i] = loader.make("WalksKeepNoLoader$Plugin");
        return new WeakReference<>(loader);
    }

    static void inflateAndDrop() throws InterruptedException {
        for (Object instance : instances) {
            synchronized (instance) {
                instance.wait(0, 1);
            }
        }
        instances = null;
    }

    static void walk(WeakReference<ClassLoader> dropped, WeakReference<ClassLoader> held) {
        Expect.that(ManagementFactory.getClassLoadingMXBean().getLoadedClassCount() > 0, "classes");
        Expect.that(Unloading.whyAlive(held).orElseThrow().contains("survivor"), "the path to a live loader");
        Expect.that(Unloading.whyAlive(dropped).isEmpty(), "the path to a dropped loader");
    }

    public static void main(String[] args) throws Exception {
        survivor = new Isolated("WalksKeepNoLoader$Plugin").loadClass("WalksKeepNoLoader$Plugin").getClassLoader();
        WeakReference<ClassLoader> held = new WeakReference<>(survivor), dropped = loadWithIdleMonitors();
        Collector.runUntil(Point.BEFORE_FREEING);
        inflateAndDrop();
        long unloadedBefore = Unloading.counters().classesUnloaded;
        for (Point point : Point.values()) {
            Collector.runUntil(point);
            walk(dropped, held);
            boolean isLinkedButDead = point == Point.AFTER_FINAL_MARK || point == Point.BEFORE_UNLOADING;
            Expect.that(Collector.lookAtLoaderNamed("isolated").orElseThrow().isDead == isLinkedButDead, "the newest loader");
        }
        Collector.finishCycle();
        Expect.that(dropped.refersTo(null) && Unloading.counters().classesUnloaded > unloadedBefore, "unloaded");
        Expect.done();
    }
}
