// flags: -XX:+VerifyGC -XX:+StressClassUnloading -XX:CompileThreshold=100000 --add-exports=java.base/jdk.internal.misc=ALL-UNNAMED
import java.lang.ref.WeakReference;
import java.util.function.Supplier;
import rapidan.Collector;

/** Whatever Unsafe overwrites, the VM uses nothing that it has freed, and keeps nothing that it no longer uses. */
public class NothingFreedInUse {
    static class Constants {
        static Object before;
        static final Object VALUE = new int[] {42};
        static Object after;
    }

    static Object copy;

    static void copyConstant() { copy = Constants.VALUE; }

    /** The VM is not told, since the offset is worked out from those of the neighbours. */
    static void aFinalFieldIsOverwrittenUnannounced() throws InterruptedException {
        long offset = (Raw.UNSAFE.staticFieldOffset(Raw.field(Constants.class, "before")) + Raw.UNSAFE.staticFieldOffset(Raw.field(Constants.class, "after"))) / 2;
        copyConstant();
        Collector.compile(NothingFreedInUse.class, "copyConstant");
        Expect.that(Raw.UNSAFE.getObject(Constants.class, offset) == copy, "the offset is wrong");
        WeakReference<Object> old = new WeakReference<>(copy);
        Raw.UNSAFE.putObject(Constants.class, offset, new int[] {42});
        copy = null;
        Collector.runUntil(Collector.Point.BEFORE_FINAL_MARK);
        copyConstant();
        Collector.finishCycle();
        System.gc();
        Expect.that(((int[]) copy)[0] == 42, "the constant was freed");
        copy = null;
        Expect.that(Collect.dies(old), "the old value is kept");
    }

    public static class Elder {
        public static String name() { return "elder"; }
    }

    public static class Child implements Supplier<String> {
        public String get() { return Elder.name(); }
    }

    static void aParentIsReplaced() throws Exception {
        Isolated parent = new Isolated("NothingFreedInUse$Elder"), loader = new Isolated(parent, "NothingFreedInUse$Child");
        WeakReference<Object> weakParent = new WeakReference<>(parent);
        Supplier<String> child = loader.make("NothingFreedInUse$Child");
        child.get();
        Class<?> internal = Class.forName("jdk.internal.misc.Unsafe"); // Reflection hides the field.
        Object offset = internal.getMethod("objectFieldOffset", Class.class, String.class).invoke(internal.getMethod("getUnsafe").invoke(null), ClassLoader.class, "parent");
        Raw.UNSAFE.putObject(loader, (Long) offset, null);
        parent = null;
        Expect.that(loader.getParent() == null && Collect.survives(weakParent), "the parent was freed under its child");
        Expect.that(child.get().equals("elder"), "the parent's class is gone");
        child = null;
        loader = null;
        Expect.that(Collect.dies(weakParent), "the parent outlives its child");
    }

    public static class Stubborn extends LinkageError {
        final int code;

        Stubborn(int code) { this.code = code; }
    }

    public static class Missing {}

    public static class Needy implements Runnable {
        public void run() { new Missing(); }
    }

    public static class Passerby implements java.util.function.Consumer<Runnable> {
        public void accept(Runnable action) { action.run(); }
    }

    static int codeThrownBy(Runnable action) {
        try {
            action.run();
            return 0;
        } catch (Stubborn e) {
            return e.code;
        }
    }

    @SuppressWarnings("unchecked")
    static void aRememberedErrorKeepsNoLoaderOfItsTrace() throws Exception {
        ClassLoader refusing = new ClassLoader() {
            int count;

            @Override
            protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
                if (name.endsWith("Missing")) throw new Stubborn(++count);
                return super.loadClass(name, resolve);
            }
        };
        Runnable needy = new Isolated(refusing, "NothingFreedInUse$Needy").make("NothingFreedInUse$Needy");
        java.util.function.Consumer<Runnable>[] passerby = new java.util.function.Consumer[] {new Isolated("NothingFreedInUse$Passerby").make("NothingFreedInUse$Passerby")};
        WeakReference<Object> loader = new WeakReference<>(passerby[0].getClass().getClassLoader());
        Expect.that(codeThrownBy(() -> passerby[0].accept(needy)) == 1, "no error");
        passerby[0] = null;
        Expect.that(Collect.dies(loader), "the error's trace keeps the loader");
        Expect.that(codeThrownBy(needy) == 1, "another error the second time");
    }

    public static void main(String[] args) throws Exception {
        aFinalFieldIsOverwrittenUnannounced();
        aParentIsReplaced();
        aRememberedErrorKeepsNoLoaderOfItsTrace();
        Expect.done();
    }
}
