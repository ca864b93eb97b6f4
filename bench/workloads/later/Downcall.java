import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;

/** Calls strlen() in a hot loop, and reports the best of several rounds. */
public class Downcall {
    static final int CALLS = 5_000_000;
    static final MethodHandle STRLEN = Linker.nativeLinker().downcallHandle(
            Linker.nativeLinker().defaultLookup().findOrThrow("strlen"),
            FunctionDescriptor.of(ValueLayout.JAVA_LONG, ValueLayout.ADDRESS));

    static long round(MemorySegment text) throws Throwable {
        long total = 0;
        for (int i = 0; i < CALLS; i++) total += (long) STRLEN.invokeExact(text);
        return total;
    }

    public static void main(String[] args) throws Throwable {
        MemorySegment text = Arena.global().allocateFrom("a short text");
        long total = 0, bestNanos = Long.MAX_VALUE;
        for (int i = 0; i < 8; i++) {
            long start = System.nanoTime();
            total += round(text);
            bestNanos = Math.min(bestNanos, System.nanoTime() - start);
        }
        System.out.println("metric call_ns " + (double) bestNanos / CALLS);
        System.out.println("check " + total);
    }
}
