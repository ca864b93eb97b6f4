// flags: -Xmx96m
// java: -XX:+UseSerialGC
import java.util.ArrayList;
import java.util.List;

/** Arrays of any one size fill four fifths of the heap before it runs out. */
public class ArraySizes {
    static long fill(int size) {
        List<byte[]> kept = new ArrayList<>(4096);
        try {
            for (;;) kept.add(new byte[size]);
        } catch (OutOfMemoryError full) {
            return (long) kept.size() * size;
        }
    }

    public static void main(String[] args) {
        for (int size : new int[] {53_000, 90_000, 1 << 17, 1 << 18, 300_000, 1 << 19, 1 << 20, 1 << 21})
            System.out.println(size + ": " + (fill(size) >= Runtime.getRuntime().maxMemory() / 5 * 4));
    }
}
