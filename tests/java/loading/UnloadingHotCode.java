import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntUnaryOperator;

/** Long-lived hot code calls, inlines and catches classes that come and go, and keeps none (hazards 33, 36, 38, 40). */
public class UnloadingHotCode {
    public static class Complaint extends RuntimeException { public Complaint() { super(null, null, false, false); } }

    public static class Adder implements IntUnaryOperator {
        static final int[] TABLE = {1, 2, 3, 4};
        public int applyAsInt(int x) { if (x % 500 == 0) throw new Complaint(); return x + TABLE[x & 3]; }
    }

    public static class Multiplier implements IntUnaryOperator {
        final long[] factor = {7};
        final Object padding = new Object();
        public int applyAsInt(int x) { return x * (int) factor[0]; }
    }

    static long drive(IntUnaryOperator plugin) {
        long sum = 0;
        for (int i = 0; i < 12_000; i++) {
            try {
                sum += plugin.applyAsInt(i);
            } catch (RuntimeException e) {
                sum -= e.getClass().getName().length();
            }
        }
        return sum;
    }

    static WeakReference<ClassLoader> useOnce(String name, Digest digest) throws Exception {
        Isolated loader = new Isolated(name, "UnloadingHotCode$Complaint");
        digest.add(drive(loader.make(name)));
        return new WeakReference<>(loader);
    }

    public static void main(String[] args) throws Exception {
        Digest digest = new Digest();
        List<WeakReference<ClassLoader>> loaders = new ArrayList<>();
        for (int i = 0; i < 40; i++) {
            loaders.add(useOnce(i % 3 == 2 ? "UnloadingHotCode$Multiplier" : "UnloadingHotCode$Adder", digest));
            if (i % 4 == 0) System.gc();
        }
        digest.print("results");
        System.out.println("all gone: " + Collect.until(() -> loaders.stream().allMatch(loader -> loader.refersTo(null))));
    }
}
