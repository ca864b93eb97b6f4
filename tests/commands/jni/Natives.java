import java.nio.ByteBuffer;
import java.util.Arrays;

/** Drives natives.c through the JNI function table. Its first argument is the path of that library. */
public class Natives {
    static class Base {
        boolean z; byte b; char c; short s; int i; volatile long j; float f; double d; Object l;
        static boolean sz; static byte sb; static char sc; static short ss; static int si;
        static long sj; static float sf; static double sd; static Object sl;

        Base() {}

        Base(boolean z, byte b, char c, short s, int i, long j, float f, double d, Object l) {
            this.l = describe(z, b, c, s, i, j, f, d, l);
        }

        static String describe(boolean z, byte b, char c, short s, int i, long j, float f, double d, Object l) {
            return Arrays.asList(z, b, (int) c, s, i, j, f, d, l).toString();
        }

        String who() { return "base"; }
        boolean echo(boolean value) { return value; }
        byte echo(byte value) { return value; }
        char echo(char value) { return value; }
        short echo(short value) { return value; }
        int echo(int value) { return value; }
        long echo(long value) { return value; }
        float echo(float value) { return value; }
        double echo(double value) { return value; }
    }

    static class Derived extends Base {
        @Override String who() { return "derived"; }
    }

    interface Mixin {
        Object CONSTANT = "constant";
        static Object shared() { return "static"; }
        private Object own() { return "private"; }
        default Object inherited() { return "default"; }
        Object demanded();
    }

    abstract static class Half implements Mixin {}

    static class Whole extends Half {
        static int constructions;

        Whole() { constructions++; }
        public Object demanded() { return "implemented"; }
        public Object own() { return "unrelated"; }
    }

    static class Posing {
        static native int Xst();
    }

    static class Answering implements Runnable {
        static native java.util.Map<?, ?> get();

        @Override public void run() { get(); }
    }

    interface Numbered { int number = 7; }
    static class Heir implements Numbered {}
    static class Counted { int number = 8; }
    static class Shadowing extends Counted { static int number = 9; }
    static class Reshadowing extends Shadowing { int number = 10; }

    static class Late {
        static final String NAME = String.valueOf(System.nanoTime()).replaceAll(".+", "late");

        @Override public String toString() { return NAME; }
    }

    static native double inRegisters(byte a, float b, long c, double d, Object e, char f);
    static native String onStack(int a, long b, Object c, short d, boolean e, byte f, char g, Object h, float f1,
            double f2, float f3, double f4, float f5, double f6, float f7, double f8, float f9, double f10);
    static native boolean sloppyBoolean(int bits);
    static native byte sloppyByte(int bits);
    static native float half(float value);
    static native int overloaded(int[] value);
    static native int overloaded(String value);
    static native int größe_$();
    static native int registered();
    static native int register(String name);
    static native void unregister();
    static native void missing(long[] argument);
    synchronized native boolean holdsOwnLock();

    static native String copyFields(Base from, Base to);
    static native String calls(Base target);
    static native Object construct(Class<?> type, boolean runsConstructor);
    static native void lookUp(String className, String member, String descriptor, boolean isStatic);
    static native Object callByName(Object target, Class<?> type, String name, char way);
    static native Object reflectBack(Object member);
    static native String relate(Class<?> one, Class<?> other, Object instance);
    static native Class<?> define(ClassLoader loader, byte[] bytes);
    static native Class<?> defineNothing(int length);
    static native int readInt(Class<?> type, Object instance);

    static native String strings(String text, int start, int count);
    static native void editCopy(int[] array, int mode);
    static native double[] slice(double[] array, int start, int count);
    static native Object[] fill(int length, Object first, int index, Object second);
    static native boolean staysPutWhileCritical(byte[] array, Runnable meanwhile);
    static native ByteBuffer wrap();
    static native long capacityOf(Object buffer);

    static native void throwNew(Class<?> type, String message);
    static native Object catchFrom(Runnable action, boolean rethrows);
    static native void carryOn(Runnable failing, Runnable next, Object[] results);
    static native void awaitException(boolean[] begun, boolean wantsObject);
    static native int recurse(int depth);
    static native int walkWithTwoReferences(Object[] ring, int steps);
    static native Object throughLocalFrames(Object value);
    static native void remember(Object strong, Object weak);
    static native boolean isWeakCleared();
    static native Object forget();
    static native String kindsOfReference(Object argument);
    static native String lockAndUnlock(Object lock);
    static native void lock(Object lock);
    static native void unlock(Object lock);
    static native String onNativeThread(boolean isDaemon);

    static int recurseFromJava(int depth) { return recurse(depth + 1); }

    static String describeThread() {
        Thread self = Thread.currentThread();
        return self.getName() + " " + self.isDaemon() + " " + self.getThreadGroup().getName() + " " + self.getContextClassLoader();
    }

    @SuppressWarnings("deprecation")
    static String stopInNativeCode(boolean wantsObject) throws InterruptedException {
        boolean[] begun = {false};
        String[] outcome = {"not seen until the method returned"};
        Thread waiter = new Thread(() -> {
            awaitException(begun, wantsObject);
            outcome[0] = "seen and cleared";
        });
        waiter.start();
        while (!begun[0]) Thread.sleep(1);
        waiter.stop();
        waiter.join();
        return outcome[0];
    }

    static void binding() {
        Show.value("in registers", () -> inRegisters((byte) -1, 0.5f, 1L << 40, 0.25, null, '\uffff'));
        Show.value("on the stack", () -> onStack(-1, Long.MIN_VALUE, "c", (short) -4, true, (byte) -6, '\uffff', null,
                1, 2, 3, 4, 5, 6, 7, 8, 9, 10));
        Show.value("narrow results", () -> new Object[] {sloppyBoolean(2), sloppyBoolean(0x100), sloppyByte(0x1ff), half(3)});
        Show.value("long and escaped names", () -> new int[] {overloaded(new int[0]), overloaded(""), größe_$()});
        Show.kind("a name that reads as an escape", () -> {
            byte[] bytes = new String(Isolated.bytesOf("Natives$Posing"), "ISO-8859-1").replace("Xst", "1st").getBytes("ISO-8859-1");
            return java.lang.invoke.MethodHandles.lookup().defineClass(bytes).getDeclaredMethod("1st").invoke(null);
        });
        Show.failure("such a name in the result, which is no part of a function's", () -> {
            byte[] bytes = new String(Isolated.bytesOf("Natives$Answering"), "ISO-8859-1").replace("/Map", "/1ap").getBytes("ISO-8859-1");
            ((Runnable) Raw.UNSAFE.allocateInstance(java.lang.invoke.MethodHandles.lookup().defineClass(bytes))).run();
        });
        Show.value("synchronized", () -> new Natives().holdsOwnLock());
        Show.effect("missing", () -> missing(null));
        Show.value("registered", () -> register("registered") + " " + registered());
        Show.kind("registering what is not there", () -> register("absent"));
        Show.value("unregistered", () -> { unregister(); return registered(); });
    }

    static void members() {
        Base from = new Base(), to = new Base();
        from.z = true; from.b = -2; from.c = '\ufffd'; from.s = -4; from.i = -5; from.j = 6L << 40;
        from.f = 7.5f; from.d = -8.25; from.l = "nine";
        Show.value("fields", () -> copyFields(from, to) + Base.describe(to.z, to.b, to.c, to.s, to.i, to.j, to.f, to.d, to.l));
        Show.value("statics", () -> Base.describe(Base.sz, Base.sb, Base.sc, Base.ss, Base.si, Base.sj, Base.sf, Base.sd, Base.sl));
        Show.value("calls", () -> calls(new Derived()));
        Show.value("constructed", () -> ((Base) construct(Base.class, true)).l);
        Show.value("only allocated", () -> ((Base) construct(Base.class, false)).l);
        Show.value("abstract", () -> construct(Number.class, false));
        Show.failure("no class", () -> lookUp("no/Such", "x", "I", false));
        Show.failure("dotted class", () -> lookUp("java.lang.String", "length", "()I", false));
        Show.failure("method of an array", () -> lookUp("[LNatives;", "hashCode", "()I", false));
        Show.failure("no field", () -> lookUp("Natives$Derived", "i", "J", false));
        Show.failure("not static", () -> lookUp("Natives$Derived", "who", "()Ljava/lang/String;", true));
        Show.failure("inherited constructor", () -> lookUp("Natives$Derived", "<init>", "(ZBCSIJFDLjava/lang/Object;)V", false));
        Show.failure("class named as in a descriptor", () -> lookUp("Ljava/lang/String;", "length", "()I", false));
        for (String name : new String[] {"", "L;", "int", "%s%n", "LL[I;;"})
            Show.failure("class named " + name, () -> lookUp(name, "hashCode", "()I", false));
        Show.failure("constant of an interface", () -> lookUp("Natives$Whole", "CONSTANT", "Ljava/lang/Object;", true));
        Show.failure("Object's method in an interface", () -> lookUp("Natives$Mixin", "hashCode", "()I", false));
        Show.failure("field of an array", () -> lookUp("[I", "length", "I", false));
        Show.failure("initializer", () -> lookUp("Natives$Mixin", "<clinit>", "()V", true));
        for (Class<?> type : new Class<?>[] {Mixin.class, Half.class, Whole.class})
            for (String name : new String[] {"shared", "own", "inherited", "demanded"})
                for (char way : "svn".toCharArray())
                    Show.kind(type + " " + name + " " + way, () -> callByName(new Whole(), type, name, way));
        Whole.constructions = 0;
        Show.value("constructed again", () -> callByName(new Whole(), Whole.class, "<init>", 'v') != null ? Whole.constructions : 0);
        Show.value("reflected", () -> new Object[] {reflectBack(Base.class.getDeclaredField("j")),
                reflectBack(Base.class.getDeclaredMethod("who")), reflectBack(Base.class.getDeclaredConstructor())});
        Show.value("relations", () -> relate(Derived.class, Base.class, new Base()) + relate(Runnable.class, Object.class, null)
                + relate(int.class, Object.class, "") + relate(String[].class, Object[].class, new int[0]));
        Show.value("defined", () -> define(new Isolated(), Isolated.bytesOf("Natives$Base")).getClassLoader().getName());
        Show.kind("truncated", () -> define(new Isolated(), Arrays.copyOf(Isolated.bytesOf("Natives$Base"), 20)));
        Show.kind("no bytes", () -> defineNothing(0));
        Show.kind("a constant that nothing has used", () -> readInt(Heir.class, null));
        Show.kind("a field behind a static one", () -> readInt(Shadowing.class, new Shadowing()));
        Show.kind("a static field behind another", () -> readInt(Reshadowing.class, null));
    }

    static void data() {
        Show.value("latin", () -> strings("grün", 1, 2));
        Show.value("wide", () -> strings("a\0€😀", 1, 4).chars().toArray());
        Show.kind("past the end", () -> strings("abc", 2, Integer.MAX_VALUE));
        for (int mode = 0; mode < 3; mode++) {
            int[] array = {1, 2};
            editCopy(array, mode);
            Show.value("release mode " + mode, () -> array);
        }
        Show.value("region", () -> slice(new double[] {1, 2, 3}, 1, 2));
        Show.value("bad region", () -> slice(new double[] {1, 2, 3}, 2, 2));
        Show.value("objects", () -> fill(3, "a", 1, "b"));
        Show.kind("wrong element", () -> fill(3, "a", 1, 5));
        Show.value("wrong index", () -> fill(3, "a", 3, "b"));
        Show.value("hazard 45: a critical array", () -> staysPutWhileCritical(new byte[100], System::gc));
        Show.value("direct buffers", () -> wrap().get(1) + " " + capacityOf(wrap()) + " " + capacityOf(ByteBuffer.allocate(1)));
    }

    static void control() throws InterruptedException {
        Show.effect("thrown", () -> throwNew(IllegalStateException.class, "grün"));
        Show.effect("without a message", () -> throwNew(Error.class, null));
        Show.value("caught", () -> catchFrom(() -> Integer.parseInt("x"), false));
        Show.value("rethrown", () -> catchFrom(() -> Integer.parseInt("y"), true));
        Show.failure("no such constructor", () -> throwNew(java.util.EmptyStackException.class, "message"));
        Object[] results = new Object[3];
        Show.effect("pending all along", () -> carryOn(() -> Integer.parseInt("first"), () -> results[2] = "" + results.length, results));
        Show.value("done meanwhile", () -> results);
        Show.effect("replaced", () -> carryOn(() -> Integer.parseInt("first"), () -> Integer.parseInt("second"), results));
        Show.value("stopped", () -> stopInNativeCode(false) + ", " + stopInNativeCode(true));
        Show.kind("endless recursion", () -> recurse(0));
        Object[] ring = new Object[1];
        ring[0] = ring;
        Show.value("deleted references are reused", () -> walkWithTwoReferences(ring, 5_000_000));
        Show.value("local frames", () -> throughLocalFrames("kept"));
        remember(new StringBuilder("strong"), new Object());
        Show.value("hazard 19: polling a weak reference", () -> Collect.until(Natives::isWeakCleared));
        Show.value("global", Natives::forget);
        Show.value("kinds of reference", () -> kindsOfReference(ring));
        Show.value("monitors", () -> lockAndUnlock(new Object()));
        Show.value("a lock that outlasts its call", () -> {
            synchronized (ring) { lock(results); }
            boolean wasHeld = Thread.holdsLock(results);
            synchronized (ring) { unlock(results); }
            return wasHeld + " " + Thread.holdsLock(results) + " " + Thread.holdsLock(ring);
        });
        Show.value("attached", () -> onNativeThread(false) + ", " + onNativeThread(true));
    }

    /** The boot loader gets these, and java trusts it too far to be asked. */
    static void defineWhatIsNoClass() throws Exception {
        Show.kind("a length but no bytes", () -> defineNothing(100));
        byte[] bytes = new String(Isolated.bytesOf("Natives$Base"), "ISO-8859-1").replace("(J)J", "(JJJ").getBytes("ISO-8859-1");
        Show.kind("a descriptor with no end", () -> define(null, bytes));
        Show.kind("sound", () -> define(null, Isolated.bytesOf("Natives$Base")).getClassLoader());
    }

    public static void main(String[] arguments) throws Exception {
        System.load(arguments[0]);
        if (arguments.length > 1) {
            defineWhatIsNoClass();
            return;
        }
        binding();
        members();
        data();
        control();
    }
}
