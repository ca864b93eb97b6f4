// flags: -Xmx128m
import java.util.Arrays;
import java.util.Random;
import java.util.zip.Deflater;
import rapidan.Collector;

/** What a collection gives does not depend on what another thread is doing. */
public class BesideABusyThread {
    static volatile Object sink, big;
    static volatile int laps;
    static volatile boolean isDone;

    static void beside(Runnable work, int times, Runnable action) throws Exception {
        isDone = false;
        Thread other = Threads.start("busy", () -> { for (; !isDone; laps++) work.run(); });
        try {
            for (int i = 0; i < times; i++) {
                for (int seen = laps; laps < seen + 2; ) Thread.yield();
                action.run();
            }
        } finally {
            isDone = true;
        }
        other.join();
    }

    static void takeMostOfTheHeap() {
        big = new byte[85 << 20];
        big = null;
    }

    static void roomIsInOnePiece() throws Exception {
        Object[] ballast = new Object[14];
        Arrays.setAll(ballast, i -> new byte[4 << 20]);
        byte[] input = new byte[1 << 20], output = new byte[2 << 20]; // They lie in the middle of the heap.
        new Random(1).nextBytes(input);
        Arrays.fill(ballast, null);
        Deflater deflater = new Deflater();
        Runnable pins = () -> {
            deflater.reset();
            deflater.setInput(input);
            deflater.finish();
            deflater.deflate(output);
        };
        beside(pins, 2, BesideABusyThread::takeMostOfTheHeap);
        beside(() -> sink = new byte[4 << 20], 20, BesideABusyThread::takeMostOfTheHeap);
    }

    /** The marking is long enough to yield to a young cycle. */
    static void askedForCycleEvacuates() throws Exception {
        Object[][] kept = new Object[800_000][];
        Arrays.setAll(kept, i -> new Object[4]);
        System.gc();
        long address = Collector.look(kept[400_000]).address;
        for (int i = 0; i < kept.length; i++) if (i % 4 != 0) kept[i] = null;
        beside(() -> sink = new byte[20_000], 1, System::gc);
        Expect.that(Collector.look(kept[400_000]).address != address, address);
    }

    public static void main(String[] args) throws Exception {
        roomIsInOnePiece();
        askedForCycleEvacuates();
        Expect.done();
    }
}
