// flags: -Xmx32m -XX:MaxDirectMemorySize=4m
import java.lang.ref.SoftReference;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Phaser;

/** A full heap is an OutOfMemoryError that comes late, can be caught, and leaves the VM well (hazard 16). */
public class Exhaustion {
    record Link(Link next, Object payload) {}

    static String fill(int bytes) {
        Link chain = null;
        long held = 0;
        try {
            for (;; held += bytes + 32) chain = new Link(chain, new byte[bytes]);
        } catch (OutOfMemoryError e) {
            chain = null;
            return e.getMessage().startsWith("Java heap space") + ", past a third: " + (held > 10 << 20);
        }
    }

    /** While another thread holds the heap, anything that allocates may fail. */
    static void runOutTogether(Phaser allStarted) {
        try {
            allStarted.arriveAndAwaitAdvance();
            fill(20_000);
        } catch (OutOfMemoryError e) {
            return;
        }
    }

    /** Leaves a live object in every part of the heap, so that there is room for a large one only once they have moved. */
    static int afterFragmenting() {
        byte[][] pieces = new byte[1000][];
        for (int i = 0; i < pieces.length; i++) pieces[i] = new byte[20_000];
        for (int i = 0; i < pieces.length; i++) if (i % 4 != 0) pieces[i] = null;
        return new byte[18 << 20].length + pieces[0].length;
    }

    public static void main(String[] args) throws Exception {
        for (int bytes : new int[] {0, 64, 10_000, 3 << 20}) {
            String outcome = fill(bytes);
            System.out.println(bytes + " bytes each: " + outcome);
        }
        Show.value("fragmented", Exhaustion::afterFragmenting);
        Show.value("larger than the heap", () -> new byte[64 << 20].length);
        Show.value("many dimensions", () -> new long[1000][1000][1000].length);

        List<SoftReference<byte[]>> cache = new ArrayList<>();
        for (int i = 0; i < 1_000; i++) cache.add(new SoftReference<>(new byte[100_000]));
        System.out.println("soft references give way: " + cache.stream().anyMatch(entry -> entry.get() == null));
        Phaser allStarted = new Phaser(8);
        // A thread that still waits there would initialize these with the heap full, and spoil them for good.
        java.util.concurrent.ForkJoinPool.commonPool();
        java.util.concurrent.locks.LockSupport.parkNanos(1);
        Threads.together(8, index -> runOutTogether(allStarted));
        System.out.println("after eight threads ran out: " + new byte[12 << 20].length);

        for (int i = 0; i < 20; i++) ByteBuffer.allocateDirect(1 << 20);
        System.out.println("dead direct buffers are freed");
    }
}
