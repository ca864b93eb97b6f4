// flags: -Xmx32m
import java.lang.ref.SoftReference;
import java.util.ArrayList;
import java.util.List;

/**
 * Fills the heap, catches the OutOfMemoryError, and goes on.
 *
 * <p>With -Xlog:gc, see the collector's ladder: concurrent cycles, then soft references cleared and a full compaction,
 * and only then the error.
 */
public class OutOfMemory {
    static final int BLOCK_BYTES = 16 << 10;

    /** Returns the bytes that it held when the heap ran out; they are garbage once it has returned. */
    static long hoard() {
        List<byte[]> blocks = new ArrayList<>();
        try {
            while (true) blocks.add(new byte[BLOCK_BYTES]);
        } catch (OutOfMemoryError full) {
            return (long) blocks.size() * BLOCK_BYTES;
        }
    }

    public static void main(String[] args) {
        long heapBytes = Runtime.getRuntime().maxMemory();
        SoftReference<byte[]> cache = new SoftReference<>(new byte[(int) Math.min(heapBytes / 4, 1 << 30)]);
        for (int attempt = 1; attempt <= 2; attempt++) {
            long heldBytes = hoard();
            System.out.println("Out of memory, attempt " + attempt + "; most of the heap was ours: " + (heldBytes > heapBytes * 0.7));
            System.out.println("The soft cache was given up first: " + cache.refersTo(null));
        }
    }
}
