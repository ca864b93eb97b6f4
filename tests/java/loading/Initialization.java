import java.util.concurrent.CountDownLatch;

/** When a class is initialized, in what order, by which thread, and what a failure leaves behind. */
public class Initialization {
    static int note(String what) { System.out.println("  initializing " + what); return 1; }

    interface Bare { int FIELD = note("Bare"); }
    interface WithDefault extends Bare { int OWN = note("WithDefault"); default void method() {} }
    static class Parent { static int inherited = note("Parent"); }
    static class Child extends Parent implements WithDefault { static final int CONSTANT = 5; static { note("Child"); } }
    static class Hen { static int value = Egg.value + 1; }
    static class Egg { static int value = Hen.value + 10; }
    static class Failing { static int value = 1 / (note("Failing") - 1); }
    static class FailingChild extends Failing {}
    static class Erring { static { if (true) throw new AssertionError("kept as it is"); } }

    static class HotInside {
        static final long SUM;
        static { long sum = 0; for (int i = 0; i < 200_000; i++) sum += readSum() + i; SUM = sum; }
    }

    static long readSum() { return HotInside.SUM; }

    static final CountDownLatch started = new CountDownLatch(1);

    static class Slow {
        static int value;
        static int read() { return value; }

        static {
            for (int i = 0; i < 50_000; i++) readSlow();
            started.countDown();
            for (int i = 0; i < 3; i++) System.gc();
            value = note("Slow") + 41;
        }
    }

    static int readSlow() { return Slow.read(); }

    static void showError(String label, Show.Action action) {
        try {
            action.run();
        } catch (Throwable thrown) {
            System.out.println(label + ": " + thrown);
        }
    }

    public static void main(String[] args) throws Exception {
        Show.value("constant, array, literal and test", () -> Child.CONSTANT + " " + new Child[1].length + " " + Child.class + " " + ((Object) "" instanceof Child));
        Show.value("loaded only", () -> Class.forName("Initialization$Child", false, Initialization.class.getClassLoader()));
        Show.value("inherited field", () -> Child.inherited);
        Show.effect("instance", Child::new);
        Show.value("field of an interface", () -> Child.FIELD);
        Show.value("cycle", () -> Hen.value + " " + Egg.value);
        Show.value("failure", () -> Failing.value);
        showError("again", () -> Failing.value++);
        showError("subclass", () -> new FailingChild());
        showError("subclass again", () -> new FailingChild());
        showError("error", () -> new Erring());
        Show.value("read while hot in its initializer", () -> readSum() + " " + readSum());
        Thread initializer = Threads.start("initializer", Initialization::readSlow);
        started.await();
        Threads.together(3, index -> System.out.println("a racing thread sees " + readSlow()));
        initializer.join();
    }
}
