import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.InvocationTargetException;
import java.util.ArrayList;
import java.util.List;

/** Endless recursion by every route is a StackOverflowError, after which the program goes on. */
public class StackOverflow {
    static final Object LOCK = new Object();
    static MethodHandle self;

    static int plain(int depth) { return plain(depth + 1) + 1; }
    static long wide(long a, double b, long c, double d, Object e) { return wide(c, d, a, b, new long[] {a}) + a + c + e.hashCode(); }
    static synchronized void locked() { synchronized (LOCK) { locked(); } }
    static void byHandle() throws Throwable { self.invokeExact(); }
    static int bounded(int depth) { return depth == 0 ? 0 : 1 + bounded(depth - 1); }

    static void reflective() throws Throwable {
        try {
            StackOverflow.class.getDeclaredMethod("reflective").invoke(null);
        } catch (InvocationTargetException e) {
            throw e.getCause();
        }
    }

    static int catchesAtTheBottom() {
        try {
            return catchesAtTheBottom();
        } catch (StackOverflowError e) {
            return bounded(20);
        }
    }

    public static void main(String[] args) throws Exception {
        self = MethodHandles.lookup().findStatic(StackOverflow.class, "byHandle", MethodType.methodType(void.class));
        List<Object> cyclic = new ArrayList<>();
        cyclic.add(cyclic);
        for (int round = 0; round < 3; round++) {
            Show.value("plain", () -> plain(0));
            Show.value("wide", () -> wide(1, 2, 3, 4, ""));
            Show.effect("locked", StackOverflow::locked);
            Show.value("library", cyclic::hashCode);
            Show.value("bounded", () -> bounded(5_000));
        }
        Show.value("locks held", () -> Thread.holdsLock(LOCK) || Thread.holdsLock(StackOverflow.class));
        Show.effect("method handle", StackOverflow::byHandle);
        Show.value("caught at the bottom", StackOverflow::catchesAtTheBottom);
        try {
            reflective();
        } catch (Throwable thrown) {
            while (thrown.getCause() != null) thrown = thrown.getCause();
            System.out.println("reflection: " + thrown);
        }
        try {
            plain(0);
        } catch (StackOverflowError e) {
            System.out.println(e.getStackTrace().length + " " + e.getStackTrace()[5]);
        }
        for (long bytes : new long[] {1, 64 << 20}) {
            Thread thread = new Thread(null, () -> Show.value("stack of " + bytes, () -> bounded(200_000)), "sized", bytes);
            thread.start();
            thread.join();
        }
    }
}
