// flags: -XX:+VerifyGC -Xbatch -Xmx512m
import java.util.function.Supplier;
import rapidan.Collector;

/**
 * Hazard 27: code does not read a field again, another thread overwrites it, and the code goes on using what it
 * knew of the old value, which was the last thing to keep a loader alive.
 */
public class OverwrittenReceiver {
    static final int ORDERS = 0, HAS_LOOPED = 1, KEEP = 1, STOP = 2, BALLAST_BYTES = 96 << 20;
    /** The loops store to this array, and so read their orders each time round. A volatile would end all reuse. */
    static final int[] STATE = new int[2];
    static final int[] REPLACEMENT = {42};
    static Object kept;

    Supplier<Object> plugin;
    Object given, ballast;

    public static class Plugin implements Supplier<Object> {
        static final int[] CONSTANT = {42};

        @Override public Object get() { return CONSTANT; }
    }

    public static class Base implements Supplier<Object> {
        @Override public Object get() { return getClass(); }
    }

    public static class Heir extends Base {}

    interface Loop { void run(OverwrittenReceiver host, long rounds); }

    void inlineItsMethod(long rounds) {
        do keepIfOrdered(plugin.get());
        while (--rounds > 0 && STATE[ORDERS] != STOP);
    }

    void foldItsClass(long rounds) {
        do keepIfOrdered(plugin.get());
        while (--rounds > 0 && STATE[ORDERS] != STOP);
    }

    /** Marking may begin while a large array is zeroed, between the store and the load. */
    void reuseAStore(long rounds) {
        given = plugin.get();
        STATE[HAS_LOOPED] = 1;
        ballast = new byte[(int) Math.min(rounds, BALLAST_BYTES)];
        Object value = given;
        do keepIfOrdered(value);
        while (--rounds > 0 && STATE[ORDERS] != STOP);
    }

    static void keepIfOrdered(Object value) {
        STATE[HAS_LOOPED] = 1;
        if (STATE[ORDERS] != KEEP) return;
        STATE[ORDERS] = 0; // Only once: a second store would log the first one's value.
        kept = value;
    }

    static void set(int index, int value) { Raw.UNSAFE.putIntVolatile(STATE, offsetOf(index), value); }

    static long offsetOf(int index) { return sun.misc.Unsafe.ARRAY_INT_BASE_OFFSET + (long) Integer.BYTES * index; }

    static OverwrittenReceiver trained(String plugin, String method, Loop loop) throws ReflectiveOperationException {
        OverwrittenReceiver host = new OverwrittenReceiver();
        host.plugin = new Isolated(plugin).make(plugin);
        for (int call = 0; call < 300; call++) {
            set(ORDERS, call % 3);
            loop.run(host, 10);
        }
        Collector.compile(OverwrittenReceiver.class, method);
        return host;
    }

    static void test(String plugin, String method, Loop loop) throws Exception {
        OverwrittenReceiver host = trained(plugin, method, loop);
        kept = null;
        set(ORDERS, 0);
        set(HAS_LOOPED, 0);
        Thread looping = new Thread(() -> loop.run(host, Long.MAX_VALUE));
        looping.start();
        while (Raw.UNSAFE.getIntVolatile(STATE, offsetOf(HAS_LOOPED)) == 0) Thread.yield();
        host.plugin = () -> REPLACEMENT;
        host.given = REPLACEMENT;
        Collector.runUntil(Collector.Point.BEFORE_FINAL_MARK);
        set(ORDERS, KEEP);
        while (kept == null) Thread.yield();
        set(ORDERS, STOP);
        looping.join();
        Collector.finishCycle();
        System.gc();
        boolean isIntact = kept instanceof int[] constant ? constant[0] == 42 : ((Class<?>) kept).getName().equals(plugin);
        Expect.that(isIntact, method);
    }

    public static void main(String[] args) throws Exception {
        test("OverwrittenReceiver$Plugin", "inlineItsMethod", OverwrittenReceiver::inlineItsMethod);
        test("OverwrittenReceiver$Heir", "foldItsClass", OverwrittenReceiver::foldItsClass);
        kept = new byte[BALLAST_BYTES]; // Only memory that has been used needs zeroing.
        kept = null;
        System.gc();
        test("OverwrittenReceiver$Plugin", "reuseAStore", OverwrittenReceiver::reuseAStore);
        Expect.done();
    }
}
