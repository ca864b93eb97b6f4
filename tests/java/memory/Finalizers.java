import java.io.*;
import java.lang.ref.*;
import java.util.concurrent.atomic.AtomicInteger;

/** Finalizers run once, see whole objects, and may revive them; cleaners run after (hazard 20). */
public class Finalizers {
    public static volatile Object revived;
    public static final AtomicInteger finalized = new AtomicInteger();

    public static class Phoenix implements Cloneable {
        static final String NAME = new String("phoenix");
        final int[] payload = {1, 2, 3};

        protected void finalize() { revived = this; finalized.incrementAndGet(); }
        public String toString() { return NAME + payload[2]; }
    }

    static class Noisy implements Cloneable {
        protected void finalize() { finalized.incrementAndGet(); throw new IllegalStateException("ignored"); }
        Object copy() throws CloneNotSupportedException { return clone(); }
    }

    /** JLS 12.6.1: an object is finalizable only once the constructor of Object has run on it. */
    static class Guarded {
        Guarded(int attempt) { this(refuseOdd(attempt), 0); }
        Guarded(int attempt, int unused) {}
        static int refuseOdd(int attempt) { return 1 / (1 - attempt % 2); }
    }

    static class Intruder extends Guarded {
        static final AtomicInteger count = new AtomicInteger();

        Intruder(int attempt) { super(attempt); }
        protected void finalize() { count.incrementAndGet(); }
    }

    /** Reading one runs no constructor but Object's, which JDK 25 calls through a method handle. */
    static class Stored implements Serializable {
        static final AtomicInteger count = new AtomicInteger();

        protected void finalize() { count.incrementAndGet(); }
    }

    static Reference<?>[] abandonPhoenix() throws Exception {
        Object phoenix = new Isolated("Finalizers$Phoenix").make("Finalizers$Phoenix");
        return new Reference<?>[] {new WeakReference<>(phoenix), new PhantomReference<>(phoenix, null), new PhantomReference<>(phoenix.getClass().getClassLoader(), null)};
    }

    public static void main(String[] args) throws Exception {
        Reference<?>[] references = abandonPhoenix();
        System.out.println("finalized: " + Collect.until(() -> finalized.get() == 1));
        System.out.println("weak cleared: " + references[0].refersTo(null) + "; phantom kept: " + Collect.survives(references[1]));
        System.out.println("revived with its class: " + revived.toString());
        revived = null;
        System.out.println("dies for good: " + Collect.dies(references[1]) + " " + Collect.dies(references[2]) + " " + finalized);

        for (int i = 0; i < 10_000; i++) new Noisy().copy();
        System.out.println("originals and clones: " + Collect.until(() -> { System.runFinalization(); return finalized.get() == 20_001; }));

        for (int i = 0; i < 4000; i++) {
            try { new Intruder(i); } catch (ArithmeticException e) { continue; }
        }
        Collect.until(() -> Intruder.count.get() >= 2000);
        System.gc();
        System.runFinalization();
        System.out.println("finalized of 4000, half of them never constructed: " + Intruder.count);

        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        new ObjectOutputStream(bytes).writeObject(new Stored());
        for (int i = 0; i < 1500; i++) new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
        System.out.println("read from a stream: " + Collect.until(() -> Stored.count.get() == 1501));

        Cleaner cleaner = Cleaner.create();
        AtomicInteger cleaned = new AtomicInteger();
        for (int i = 0; i < 100; i++) cleaner.register(new Object(), cleaned::incrementAndGet);
        System.out.println("cleaned: " + Collect.until(() -> cleaned.get() == 100));
    }
}
