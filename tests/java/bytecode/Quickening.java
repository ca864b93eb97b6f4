// jars: /usr/share/java/asm.jar
import java.lang.reflect.Method;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntSupplier;
import java.util.function.IntUnaryOperator;

/** Rewriting an instruction on its first run changes nothing that a program can see. */
public class Quickening {
    /** Its initializer runs the instructions of Reader before another thread does, which must still wait for it. */
    static class Slow {
        static int value;

        static {
            value = 1;
            for (int i = 0; i < 3; i++) for (IntSupplier use : Reader.USES) use.getAsInt();
            Reader.warmed.countDown();
            try {
                for (Thread rival : Reader.rivals) rival.join(50);
            } catch (InterruptedException e) {
                throw new AssertionError(e);
            }
            value = 2;
        }

        int copy = value;

        static int plus(int amount) { return value + amount; }
    }

    static class Reader {
        static final CountDownLatch warmed = new CountDownLatch(1);
        static final IntSupplier[] USES = {() -> Slow.value, () -> callWith(0), Reader::allocate};
        static final Thread[] rivals = new Thread[USES.length];

        static int callWith(int amount) { return Slow.plus(amount); }

        static int allocate() { return new Slow().copy; }
    }

    static void barriersOutliveTheInitializersOwnUse() throws Exception {
        int[] seen = new int[Reader.rivals.length];
        for (int i = 0; i < seen.length; i++) {
            int index = i;
            Reader.rivals[i] = Threads.start("rival", () -> {
                Reader.warmed.await();
                seen[index] = Reader.USES[index].getAsInt();
            });
        }
        Slow.plus(0);
        for (Thread rival : Reader.rivals) rival.join();
        Show.value("rivals saw", () -> seen);
    }

    public static class Fresh implements IntUnaryOperator {
        static final long[] TABLE = {3, 5_000_000_000L, 7};
        int field = 11;

        public int applyAsInt(int seed) {
            IntUnaryOperator twice = number -> number * 2 + field;
            Object text = "n" + seed;
            int sum = text instanceof String string ? string.length() : 0;
            for (int i = 0; i < TABLE.length; i++) {
                sum += switch (i) {
                    case 0 -> twice.applyAsInt(seed);
                    case 1 -> (int) TABLE[i];
                    default -> text.hashCode();
                };
            }
            return sum;
        }
    }

    static void threadsRaceThroughNewCode() throws Exception {
        int threads = 4;
        long[] sums = new long[threads];
        CyclicBarrier start = new CyclicBarrier(threads);
        IntUnaryOperator[] copies = new IntUnaryOperator[60];
        for (int i = 0; i < copies.length; i++) {
            copies[i] = new Isolated("Quickening$Fresh").make("Quickening$Fresh");
        }
        Threads.together(threads, index -> {
            for (IntUnaryOperator copy : copies) {
                start.await();
                sums[index] += copy.applyAsInt(index);
            }
        });
        Show.value("sums", () -> sums);
    }

    /** A test of null resolves nothing, even if another thread has just been there. */
    static void threadsRaceThroughTestsOfNull() throws Exception {
        Forge tests = Forge.type("Tests").test(code -> {
            for (int i = 0; i < 3000; i++) {
                code.visitInsn(Forge.ACONST_NULL);
                code.visitTypeInsn(i % 2 == 0 ? Forge.CHECKCAST : Forge.INSTANCEOF, "Missing");
                code.visitInsn(Forge.POP);
            }
            code.visitLdcInsn("passed");
        });
        Method[] copies = new Method[60];
        for (int i = 0; i < copies.length; i++) copies[i] = Forge.load(tests).getMethod("test");
        AtomicInteger current = new AtomicInteger();
        Set<Object> results = ConcurrentHashMap.newKeySet();
        // It naps, so that it breaks in even where the two share a processor.
        Thread rival = Threads.start("rival", () -> {
            for (int i; (i = current.get()) < copies.length; LockSupport.parkNanos(20_000)) {
                results.add(copies[i].invoke(null));
            }
        });
        Thread leader = Threads.start("leader", () -> {
            for (int i = 0; i < copies.length; i = current.incrementAndGet()) results.add(copies[i].invoke(null));
        });
        leader.join();
        rival.join();
        Show.value("tests of null", () -> results);
    }

    int field = 5;

    /** A jump lands on the second instruction of a pair, and that instruction throws. */
    static int secondOfPair(boolean choice, Quickening one, Quickening other) { return (choice ? one : other).field; }

    public static void main(String[] args) throws Exception {
        barriersOutliveTheInitializersOwnUse();
        threadsRaceThroughNewCode();
        threadsRaceThroughTestsOfNull();
        for (int round = 0; round < 3; round++) {
            Show.value("jumped to", () -> secondOfPair(true, new Quickening(), null));
            Show.value("fallen into", () -> secondOfPair(false, null, new Quickening()));
            Show.value("null", () -> secondOfPair(false, new Quickening(), null));
        }
    }
}
