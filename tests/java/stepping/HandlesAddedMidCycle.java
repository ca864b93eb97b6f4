// flags: -XX:+VerifyGC -XX:+EvacuateEveryRegion
import java.lang.invoke.MethodHandles;
import java.lang.ref.WeakReference;
import java.util.function.Supplier;
import rapidan.Collector;
import rapidan.Collector.Point;
import rapidan.Unloading;

/** Hazards 28, 29 and 30: at each point, a loader's data gains a dependency and constants, and hidden classes are made. */
public class HandlesAddedMidCycle {
    public static class Library {
        public static final Object TOKEN = new Object();
    }

    public static class Client implements Supplier<Object[]> {
        @Override
        public Object[] get() {
            Supplier<Object> lambda = () -> "a constant that only this class has";
            return new Object[] {Library.TOKEN, lambda, lambda.get()};
        }
    }

    static class Hidden {}

    static final int HIDDEN_COUNT = 20;
    static final byte[] HIDDEN = Isolated.bytesOf("HandlesAddedMidCycle$Hidden");
    static Supplier<Object[]> client;

    static WeakReference<ClassLoader> deploy() throws ReflectiveOperationException {
        Isolated library = new Isolated("HandlesAddedMidCycle$Library");
        client = new Isolated("HandlesAddedMidCycle$Client").borrowing("HandlesAddedMidCycle$Library", library).make("HandlesAddedMidCycle$Client");
        return new WeakReference<>(library);
    }

    static int[] hashesOfConstants() { return java.util.Arrays.stream(client.get()).mapToInt(System::identityHashCode).toArray(); }
    static int dependencyCount() { return Collector.lookAtLoader(client.getClass().getClassLoader()).orElseThrow().dependencies.size(); }

    static void linkAt(Point point) throws Exception {
        WeakReference<ClassLoader> library = deploy();
        Collector.runUntil(point);
        Expect.that(dependencyCount() == 0, "before linking");
        int[] hashes = hashesOfConstants();
        Expect.that(dependencyCount() == 1, "after linking");
        Collector.finishCycle();
        System.gc();
        Expect.that(!library.refersTo(null) && java.util.Arrays.equals(hashes, hashesOfConstants()), "kept", point);
        client = null;
        Expect.that(Collect.dies(library), "both go", point);
    }

    static void defineHiddenClassesAt(Point point) throws Exception {
        Collector.runUntil(point);
        Unloading.Counters before = Unloading.counters();
        Class<?>[] classes = new Class<?>[HIDDEN_COUNT];
        for (int i = 0; i < HIDDEN_COUNT; i++) {
            classes[i] = MethodHandles.lookup().defineHiddenClass(HIDDEN, true).lookupClass();
            try {
                MethodHandles.lookup().defineHiddenClass(java.util.Arrays.copyOf(HIDDEN, HIDDEN.length - 1), true);
                Expect.that(false, "a truncated class was defined");
            } catch (ClassFormatError expected) {
                // Its CLD must go too.
            }
        }
        Expect.that(Unloading.counters().cldsCreated - before.cldsCreated >= 2 * HIDDEN_COUNT, "each try has a CLD");
        Collector.finishCycle();
        for (int i = 0; i < HIDDEN_COUNT; i++) Expect.that(Raw.UNSAFE.allocateInstance(classes[i]).getClass() == classes[i], i);
        classes = null;
        System.gc();
        Expect.that(Unloading.counters().cldsUnloaded - before.cldsUnloaded >= 2 * HIDDEN_COUNT, "unloaded", point);
    }

    public static void main(String[] args) throws Exception {
        for (Point point : Point.values()) {
            linkAt(point);
            defineHiddenClassesAt(point);
        }
        Expect.done();
    }
}
