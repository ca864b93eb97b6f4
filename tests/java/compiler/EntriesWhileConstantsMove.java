// flags: -XX:+IgnoreUnrecognizedVMOptions -XX:+EvacuateEveryRegion
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.concurrent.atomic.AtomicInteger;

/** Code is entered by every route while its constants move, and always finds them where the heap does. */
public class EntriesWhileConstantsMove {
    static final Object CONSTANT = new Object();
    static volatile Object copy = CONSTANT;
    static final AtomicInteger cycles = new AtomicInteger();
    static final int CYCLES = 40;

    interface Route { boolean same(Object seen); }
    abstract static class Base implements Route { abstract boolean virtual(Object seen); }
    static class First extends Base {
        public boolean same(Object seen) { return seen == CONSTANT; }
        boolean virtual(Object seen) { return seen == CONSTANT; }
    }
    static class Second extends Base {
        public boolean same(Object seen) { return CONSTANT == seen && seen != this; }
        boolean virtual(Object seen) { return CONSTANT == seen && seen != this; }
    }
    static class Third extends Base {
        public boolean same(Object seen) { return seen == CONSTANT && copy == seen; }
        boolean virtual(Object seen) { return seen == CONSTANT && copy == seen; }
    }

    static boolean direct(Object seen) { return seen == CONSTANT; }

    static boolean recursive(int depth, Object seen) { return (depth == 0 || recursive(depth - 1, seen)) && seen == CONSTANT; }

    /** Its references are in the caller's frame, where a poll on entry must find them. */
    static boolean many(int depth, long a, double b, long c, Object first, float d, Object second, long e, Object third) {
        if (depth > 0 && !many(depth - 1, a, b, c, second, d, third, e, first)) return false;
        return first == CONSTANT && second == CONSTANT && third == CONSTANT && a + b + c + d + e == 15;
    }

    static boolean returning() {
        Thread.yield();
        return copy == CONSTANT;
    }

    static int looping() {
        int wrong = 0;
        for (int i = 0; i < 20_000; i++) if (copy != CONSTANT) wrong++;
        return wrong;
    }

    static int enterAll(Base[] receivers, MethodHandle handle) throws Throwable {
        int wrong = looping() + (returning() ? 0 : 1);
        for (int i = 0; i < 3000; i++) {
            Base receiver = receivers[i % receivers.length];
            boolean right = direct(copy) & receiver.virtual(copy) & ((Route) receiver).same(copy) & recursive(6, copy);
            right &= (boolean) handle.invokeExact(copy) & many(5, 1, 2, 3, copy, 4, copy, 5, copy);
            if (!right) wrong++;
        }
        return wrong;
    }

    public static void main(String[] args) throws Exception {
        Base[] receivers = {new First(), new Second(), new Third()};
        MethodHandle handle = MethodHandles.lookup().findStatic(EntriesWhileConstantsMove.class, "direct", MethodType.methodType(boolean.class, Object.class));
        AtomicInteger wrong = new AtomicInteger();
        Threads.together(3, index -> {
            while (cycles.get() < CYCLES) {
                if (index > 0) {
                    wrong.addAndGet(enterAll(receivers, handle));
                } else {
                    Thread.sleep(5);
                    System.gc();
                    cycles.incrementAndGet();
                }
            }
        });
        System.out.println("wrong: " + wrong);
    }
}
