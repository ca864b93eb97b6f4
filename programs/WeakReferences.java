import java.lang.ref.PhantomReference;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.SoftReference;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;

/**
 * Lets go of an object one strength at a time: strong, soft, weak, phantom.
 *
 * <p>With -Xlog:gc, see the references cleared in "Concurrent weak references", while the program runs.
 */
public class WeakReferences {
    static Object strong = new StringBuilder("the object");

    static void report(String situation, List<Reference<Object>> references) {
        System.gc();
        List<String> holding = new ArrayList<>();
        for (Reference<Object> reference : references) {
            // Unlike get(), refersTo() does not make the object strongly reachable again.
            if (!reference.refersTo(null)) holding.add(reference.getClass().getSimpleName());
        }
        System.out.printf("%-42s still set: %s%n", situation, holding);
    }

    public static void main(String[] args) throws InterruptedException {
        ReferenceQueue<Object> queue = new ReferenceQueue<>();
        Reference<Object> soft = new SoftReference<>(strong);
        Reference<Object> weak = new WeakReference<>(strong);
        Reference<Object> phantom = new PhantomReference<>(strong, queue);
        List<Reference<Object>> references = List.of(soft, weak, phantom);

        report("A static field holds the object;", references);
        strong = null;
        report("Only softly held, with memory to spare;", references);
        soft.clear();
        report("Only weakly held;", references);
        System.out.println("The phantom reference reports the death: " + (queue.remove() == phantom));
    }
}
