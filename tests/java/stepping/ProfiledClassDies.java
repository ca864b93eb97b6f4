// flags: -XX:+StressClassUnloading -XX:CompileThreshold=100000
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.function.IntUnaryOperator;
import java.util.function.ToIntFunction;
import rapidan.Collector;

/** Hazard 32: the second class of a profile is dropped, and cycles pass while the first one's method is inlined. */
public class ProfiledClassDies {
    static final MethodHandle CHAIN = chain(9);

    /** It takes the compiler a long time to inline. */
    public static class Host implements IntUnaryOperator {
        @Override public int applyAsInt(int x) {
            try {
                return (int) CHAIN.invokeExact(x);
            } catch (Throwable thrown) {
                return 0;
            }
        }
    }

    public static class Guest implements IntUnaryOperator {
        @Override public int applyAsInt(int x) { return x; }
    }

    public static class Caller implements ToIntFunction<IntUnaryOperator> {
        @Override public int applyAsInt(IntUnaryOperator operator) { return operator.applyAsInt(-1); }
    }

    static MethodHandle chain(int doublings) {
        if (doublings > 0) {
            MethodHandle half = chain(doublings - 1);
            return MethodHandles.filterReturnValue(half, half);
        }
        try {
            return MethodHandles.lookup().findStatic(Math.class, "abs", MethodType.methodType(int.class, int.class));
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    static void profile(ToIntFunction<IntUnaryOperator> caller) throws ReflectiveOperationException {
        IntUnaryOperator guest = new Isolated("ProfiledClassDies$Guest").make("ProfiledClassDies$Guest");
        for (int i = 0; i < 30; i++) caller.applyAsInt(new Host());
        for (int i = 0; i < 30; i++) caller.applyAsInt(guest);
    }

    public static void main(String[] args) throws Exception {
        Thread collecting = new Thread(() -> { while (true) System.gc(); });
        collecting.setDaemon(true);
        collecting.start();
        for (int trial = 0; trial < 60; trial++) {
            ToIntFunction<IntUnaryOperator> caller = new Isolated("ProfiledClassDies$Caller").make("ProfiledClassDies$Caller");
            profile(caller);
            Collector.compile(caller.getClass(), "applyAsInt(Ljava/util/function/IntUnaryOperator;)I");
            Expect.that(caller.applyAsInt(new Host()) == 1, "a wrong result");
        }
        Expect.done();
    }
}
