// flags: -XX:+VerifyGC -XX:+EvacuateEveryRegion
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.ref.WeakReference;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import rapidan.Collector;
import rapidan.Collector.Point;

/** Hazards 17 and 27: at each point, a class passes from one holder to a single other, which must then keep it. */
public class ClassChangesHands {
    public static class Plugin {
        public static void sleep(CountDownLatch asleep) {
            asleep.countDown();
            try {
                Thread.sleep(Long.MAX_VALUE);
            } catch (InterruptedException wakeUp) {
                // The frame ends.
            }
        }

        public static Object trace() { return new Throwable(); }
    }

    interface Keeper { Object of(Class<?> plugin) throws Throwable; }

    static Class<?> handedOver;

    static Thread sleeperIn(Class<?> plugin) throws InterruptedException {
        CountDownLatch asleep = new CountDownLatch(1);
        handedOver = plugin;
        Thread thread = new Thread(() -> {
            try {
                Class<?> taken = handedOver;
                handedOver = null;
                taken.getMethod("sleep", CountDownLatch.class).invoke(null, asleep);
            } catch (ReflectiveOperationException e) {
                throw new AssertionError(e);
            }
        });
        thread.start();
        asleep.await();
        return thread;
    }

    static final Keeper[] KEEPERS = {
        plugin -> plugin,
        Class::getClassLoader,
        Raw.UNSAFE::allocateInstance,
        plugin -> Array.newInstance(plugin, 0, 0),
        plugin -> plugin.getMethod("trace").invoke(null),
        plugin -> MethodHandles.publicLookup().findStatic(plugin, "trace", MethodType.methodType(Object.class)),
        ClassChangesHands::sleeperIn,
    };

    static final List<Class<?>> strong = new ArrayList<>();
    static final List<WeakReference<Class<?>>> watched = new ArrayList<>();
    static Object[] kept;

    static void load() throws ClassNotFoundException {
        strong.add(new Isolated("ClassChangesHands$Plugin").loadClass("ClassChangesHands$Plugin"));
        watched.add(new WeakReference<>(strong.get(strong.size() - 1)));
    }

    static void handOver() throws Throwable {
        kept = new Object[KEEPERS.length];
        for (int i = 0; i < KEEPERS.length; i++) kept[i] = KEEPERS[i].of(watched.get(i).get());
        strong.clear();
    }

    static void letGo() throws InterruptedException {
        for (Object keeper : kept) {
            if (keeper instanceof Thread sleeper) {
                sleeper.interrupt();
                sleeper.join();
            }
        }
        kept = null;
    }

    public static void main(String[] args) throws Throwable {
        for (Point point : Point.values()) {
            watched.clear();
            for (int i = 0; i < KEEPERS.length; i++) load();
            Collector.runUntil(Point.BEFORE_FREEING);
            // While marking lasts, a weak reference is enough of a first holder.
            if (point.compareTo(Point.AFTER_FINAL_MARK) < 0) strong.clear();
            Collector.runUntil(point);
            handOver();
            Collector.finishCycle();
            System.gc();
            for (int i = 0; i < KEEPERS.length; i++) Expect.that(!watched.get(i).refersTo(null), "keeper", i, point);
            letGo();
            for (int i = 0; i < KEEPERS.length; i++) Expect.that(Collect.dies(watched.get(i)), "stays", i, point);
        }
        Expect.done();
    }
}
