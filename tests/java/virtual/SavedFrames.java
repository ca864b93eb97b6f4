// jdks: 21 25
// flags: -Xbatch --add-exports=java.base/jdk.internal.vm=ALL-UNNAMED
import java.lang.ref.WeakReference;
import jdk.internal.vm.Continuation;
import jdk.internal.vm.ContinuationScope;

/** What saved frames keep alive, what they let go, and what becomes of them when their code is invalidated. */
public class SavedFrames {
    static final ContinuationScope OUTER = new ContinuationScope("outer"), INNER = new ContinuationScope("inner");

    public static void pause() { Continuation.yield(OUTER); }

    /** Only its frame keeps its class. */
    public static class Plugin implements Runnable {
        static int calls;
        public static Runnable pause;

        public void run() {
            for (int i = 0; i < 5000; i++) count(i);
        }

        static void count(int i) {
            pause.run();
            calls += i;
        }
    }

    static class Shape {
        int sides() { return 3; }
    }

    static class Square extends Shape {
        @Override int sides() { return 4; }
    }

    static Shape shape = new Shape();
    static long sides;

    static void countSides() {
        pause();
        sides += shape.sides();
    }

    static void loadsAClassMeanwhile() {
        Continuation counter = new Continuation(OUTER, () -> {
            for (int i = 0; i < 30_000; i++) countSides();
        });
        for (int i = 0; i < 25_000; i++) counter.run();
        System.gc();
        shape = new Square();
        for (int i = 0; i < 3; i++) System.gc();
        while (!counter.isDone()) counter.run();
        System.out.println("sides " + sides);
    }

    static WeakReference<Object> watched;

    static Continuation inPlugin(int steps) throws Exception {
        ClassLoader loader = new Isolated("SavedFrames$Plugin");
        watched = new WeakReference<>(loader);
        Class<?> plugin = loader.loadClass("SavedFrames$Plugin");
        plugin.getField("pause").set(null, (Runnable) SavedFrames::pause);
        Runnable[] box = {(Runnable) plugin.getConstructor().newInstance()};
        Continuation continuation = new Continuation(OUTER, () -> {
            take(box).run();
            pause();
        });
        for (int i = 0; i < steps; i++) continuation.run();
        return continuation;
    }

    static Runnable take(Runnable[] box) {
        Runnable taken = box[0];
        box[0] = null;
        return taken;
    }

    static Continuation held;

    static void loadersLiveWithTheirFrames(int steps) throws Exception {
        held = inPlugin(steps);
        System.out.println("in a saved frame, it survives: " + Collect.survives(watched));
        held = null;
        System.out.println("with the continuation, it dies: " + Collect.dies(watched));
        held = inPlugin(5001);
        System.out.println("once it has returned, it dies: " + Collect.dies(watched));
    }

    static void nested() {
        StringBuilder trace = new StringBuilder();
        Continuation outer = new Continuation(OUTER, () -> {
            Continuation inner = new Continuation(INNER, () -> {
                trace.append('a');
                Continuation.yield(OUTER);
                trace.append('b');
                Continuation.yield(INNER);
                trace.append('c');
                Continuation.pin();
                Show.value("pinned", () -> Continuation.yield(INNER));
                Continuation.unpin();
                throw new IllegalStateException("thrown");
            });
            inner.run();
            trace.append('d');
            inner.run();
        });
        outer.run();
        trace.append('e');
        Show.value("at last", () -> { outer.run(); return 0; });
        System.out.println(trace + " " + outer.isDone());
    }

    public static void main(String[] args) throws Exception {
        loadsAClassMeanwhile();
        loadersLiveWithTheirFrames(2);
        loadersLiveWithTheirFrames(4000);
        nested();
    }
}
