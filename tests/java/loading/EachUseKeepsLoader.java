import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.ref.WeakReference;
import java.lang.reflect.Array;
import java.util.concurrent.Semaphore;
import java.util.function.IntSupplier;

/** Hazard 27: each way of using a class, alone, keeps its loader; and once it ends, the loader goes. */
public class EachUseKeepsLoader {
    public static class Plugin implements IntSupplier {
        static final int[] STATE = {42};

        public int getAsInt() { return STATE[0]; }
        public static IntSupplier lambda() { return () -> STATE[0]; }
        public static Throwable failure() { return new Throwable(); }

        public static void block() {
            entered.release();
            mayLeave.acquireUninterruptibly();
            System.out.println("  the frame reads " + STATE[0]);
        }
    }

    interface Keeper { Object keep(Class<?> plugin) throws Throwable; }

    public static final Semaphore entered = new Semaphore(0), mayLeave = new Semaphore(0);
    static final String PLUGIN = "EachUseKeepsLoader$Plugin";
    static Object kept;

    static WeakReference<ClassLoader> keep(Keeper keeper) throws Throwable {
        Isolated loader = new Isolated(PLUGIN);
        kept = keeper.keep(loader.loadClass(PLUGIN));
        return new WeakReference<>(loader);
    }

    static void check(String label, Keeper keeper) throws Throwable {
        WeakReference<ClassLoader> loader = keep(keeper);
        System.out.println(label + " keeps it: " + Collect.survives(loader));
        if (kept instanceof IntSupplier) System.out.println("  and reads " + ((IntSupplier) kept).getAsInt());
        if (kept instanceof Thread) {
            mayLeave.release();
            ((Thread) kept).join();
        }
        kept = null;
        System.out.println("  then it goes: " + Collect.dies(loader));
    }

    static Thread blockInside(Class<?> plugin) {
        Class<?>[] handOver = {plugin};
        Thread thread = Threads.start("blocked", () -> take(handOver).getMethod("block").invoke(null));
        entered.acquireUninterruptibly();
        return thread;
    }

    static Class<?> take(Class<?>[] handOver) {
        Class<?> taken = handOver[0];
        handOver[0] = null;
        return taken;
    }

    public static void main(String[] args) throws Throwable {
        check("an instance", plugin -> plugin.getConstructor().newInstance());
        check("an empty array", plugin -> Array.newInstance(plugin, 0, 0));
        check("the mirror", plugin -> plugin);
        check("an array's mirror", Class::arrayType);
        check("the loader", Class::getClassLoader);
        check("a lambda", plugin -> plugin.getMethod("lambda").invoke(null));
        check("a method handle", plugin -> MethodHandles.publicLookup().findStatic(plugin, "block", MethodType.methodType(void.class)));
        check("a stack trace", plugin -> plugin.getMethod("failure").invoke(null));
        check("a running static method", EachUseKeepsLoader::blockInside);
    }
}
