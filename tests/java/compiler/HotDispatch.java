// flags: -Xbatch
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MutableCallSite;

/** Call sites that are already compiled meet new receivers, new targets, deep recursion and failing allocations. */
public class HotDispatch {
    interface Named { default String name() { return "default"; } }
    interface Sized extends Named { int size(); }
    abstract static class Part implements Sized { public int size() { return 1; } }
    static class Bolt extends Part { public String name() { return "bolt"; } }
    static class Nut extends Part { public int size() { return 2; } }
    static class Washer extends Part { public native int size(); }
    static class Gear extends Part { public int size() { return 4; } public int hashCode() { return 9; } }

    static final MutableCallSite SITE = new MutableCallSite(MethodHandles.constant(int.class, 1));
    static final MethodHandle INVOKER = SITE.dynamicInvoker();
    static volatile boolean isSpinning;

    static int throughClass(Part part) { return part.size() + part.name().length(); }
    static int throughInterface(Sized sized) { return sized.size() * sized.name().length(); }

    static long spinUntilChanged() throws Throwable {
        for (long turns = 0; ; turns++) {
            if (turns == 200_000) isSpinning = true;
            int target = (int) INVOKER.invokeExact();
            if (target != 1) return target;
            Thread.onSpinWait();
        }
    }

    static synchronized int descend(int left, long a, long b, long c, long d) { return left == 0 ? 0 : descend(left - 1, b, c, d, a) + 1; }

    static int allocate(int length) {
        try {
            return new long[length].length;
        } catch (NegativeArraySizeException | OutOfMemoryError e) {
            return e.getClass().getName().length();
        }
    }

    public static void main(String[] args) throws Exception {
        Part[] parts = {new Bolt(), new Nut(), new Gear()};
        for (int kinds = 1; kinds <= parts.length; kinds++) {
            long sum = 0;
            for (int i = 0; i < 20_000; i++) sum += throughClass(parts[i % kinds]) + throughInterface(parts[i % kinds]);
            System.out.println(kinds + " kinds: " + sum);
        }
        Show.kind("no native code, by class", () -> throughClass(new Washer()));
        Show.kind("no native code, by interface", () -> throughInterface(new Washer()));
        Show.kind("no receiver", () -> throughInterface(null));

        Thread spinner = Threads.start("spinner", () -> System.out.println("the new target gives " + spinUntilChanged()));
        while (!isSpinning) Thread.sleep(1);
        SITE.setTarget(MethodHandles.constant(int.class, 2));
        spinner.join();

        for (int i = 0; i < 10_000; i++) descend(allocate(3), 1, 2, 3, 4);
        for (int i = 0; i < 3; i++) Show.kind("without end", () -> descend(-1, 1, 2, 3, 4));
        System.out.println("lock held: " + Thread.holdsLock(HotDispatch.class));
        System.out.println(allocate(-1) + " " + allocate(Integer.MAX_VALUE) + " " + allocate(5));
    }
}
