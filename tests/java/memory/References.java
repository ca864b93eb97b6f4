import java.lang.ref.*;
import java.util.*;

/** Soft, weak and phantom references are cleared and queued once, and only when they should be (hazards 17 to 19). */
public class References {
    static Object strong;

    static Reference<?>[] referToOneObject(ReferenceQueue<Object> queue) {
        strong = new int[] {7};
        return new Reference<?>[] {new WeakReference<>(strong, queue), new PhantomReference<>(strong, queue), new WeakReference<>(strong)};
    }

    public static void main(String[] args) throws Exception {
        ReferenceQueue<Object> queue = new ReferenceQueue<>();
        Reference<?>[] references = referToOneObject(queue);
        System.gc();
        System.out.println("held: " + (references[0].get() == strong) + " " + references[1].get() + " " + references[1].refersTo(null) + " " + queue.poll());
        strong = null;
        System.gc();
        System.out.println("dropped: " + references[0].get() + " " + references[1].refersTo(null) + " " + references[2].get());
        System.out.println("queued: " + Set.of(queue.remove(), queue.remove()).equals(Set.of(references[0], references[1])));

        references = referToOneObject(queue);
        references[0].clear();
        references[1] = null;
        strong = null;
        System.gc();
        System.out.println("neither a cleared nor an unreachable one is queued: " + queue.remove(30));
        System.out.println("by hand: " + references[0].enqueue() + " " + references[0].enqueue() + " " + (queue.poll() == references[0]));

        SoftReference<Object> soft = new SoftReference<>(new long[100]);
        WeakReference<Object> behindSoft = new WeakReference<>(soft.get());
        System.out.println("a soft one in use stays, and keeps a weak one: " + Collect.survives(behindSoft) + " " + (soft.get() != null));

        WeakHashMap<Object, Integer> map = new WeakHashMap<>();
        List<Object> keys = new ArrayList<>();
        for (int i = 0; i < 20_000; i++) {
            Object key = new int[i % 50];
            map.put(key, i);
            if (i % 10 == 0) keys.add(key);
        }
        map.put(keys.get(0), 0);
        System.out.println("weak map: " + Collect.until(() -> map.size() == keys.size()) + " " + keys.stream().mapToLong(map::get).sum());

        String interned = new StringBuilder("inter").append(args.length).toString().intern();
        WeakReference<String> dropped = new WeakReference<>(new StringBuilder("dropped").append(args.length).toString().intern());
        System.out.println("interned strings are weak: " + Collect.dies(dropped) + " " + (("inter" + args.length).intern() == interned));
    }
}
