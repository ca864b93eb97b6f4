import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntUnaryOperator;

/** Loaders die faster than their methods can be compiled: some in the queue, some in the compiler's hands. */
public class LoadersDieInQueue {
    /** Quick to run and slow to compile, since every level is inlined several times. */
    public static class Plugin implements IntUnaryOperator {
        static final int[] TABLE = {2, 7, 1, 8};
        static int leaf(int x) { return x + TABLE[x & 3]; }
        static int twig(int x) { return leaf(leaf(leaf(x))); }
        static int branch(int x) { return twig(twig(twig(x))); }
        static int bough(int x) { return branch(branch(branch(x))); }
        public int applyAsInt(int x) { return bough(bough(x)); }
    }

    static WeakReference<ClassLoader> useOnce(Digest digest) throws Exception {
        Isolated loader = new Isolated("LoadersDieInQueue$Plugin");
        IntUnaryOperator plugin = loader.make("LoadersDieInQueue$Plugin");
        for (int i = 0; i < 330; i++) digest.add(plugin.applyAsInt(i));
        return new WeakReference<>(loader);
    }

    public static void main(String[] args) throws Exception {
        Digest digest = new Digest();
        List<WeakReference<ClassLoader>> loaders = new ArrayList<>();
        for (int i = 0; i < 200; i++) {
            loaders.add(useOnce(digest));
            if (i % 5 == 0) System.gc();
        }
        digest.print("results");
        System.out.println("all gone: " + Collect.until(() -> loaders.stream().allMatch(loader -> loader.refersTo(null))));
    }
}
