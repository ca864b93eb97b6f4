// javac: -parameters
import java.io.IOException;
import java.lang.reflect.*;

/** Calls, construction, fields and arrays through reflection, with its conversions and its refusals. */
public class Members {
    interface Greeter { default String greet() { return "default"; } }

    public static class Target implements Greeter {
        static final long CONSTANT = 1L << 40;
        private final int fixed;
        public short small;
        volatile Object any;

        public Target() { this(1); }
        private Target(int fixed) { this.fixed = 10 / fixed; }
        public String greet() { return "overridden"; }
        static String all(boolean z, byte b, char c, short s, int i, long j, float f, double d) { return "" + z + b + c + s + i + j + f + d; }
        synchronized char fail(final String why, int... rest) throws IOException { throw new IOException(why); }
        static byte negate(byte value) { return (byte) -value; }
    }

    static Method method(String name) {
        for (Method method : Target.class.getDeclaredMethods()) if (method.getName().equals(name)) return method;
        throw new AssertionError(name);
    }

    public static void main(String[] args) throws Exception {
        Target target = new Target();
        Show.value("exact", () -> method("all").invoke(null, true, (byte) -1, 'c', (short) -2, 3, 4L, 5f, 6d));
        Show.value("widened", () -> method("all").invoke(null, false, (byte) 1, 'c', (byte) -2, 'a', 4, 5L, 6f));
        Show.kind("narrowed", () -> method("negate").invoke(null, 1));
        Show.kind("null for a primitive", () -> method("negate").invoke(null, (Object) null));
        Show.value("too few", () -> method("all").invoke(null));
        Show.value("wrong receiver", () -> method("greet").invoke("text"));
        Show.kind("null receiver", () -> method("greet").invoke(null));
        Show.value("virtual", () -> Greeter.class.getMethod("greet").invoke(target));
        Show.value("throws", () -> method("fail").invoke(target, "why", new int[0]));
        Show.value("described", () -> new Object[] {method("fail"), method("fail").getParameters(), method("fail").isVarArgs()});
        Show.value("private constructor", () -> Target.class.getDeclaredConstructor(int.class).newInstance(2).fixed);
        Show.value("failing constructor", () -> Target.class.getDeclaredConstructor(int.class).newInstance(0));
        Show.kind("abstract", () -> Number.class.getConstructor().newInstance());
        Show.kind("closed module", () -> String.class.getDeclaredField("value").trySetAccessible());
        Show.kind("private elsewhere", () -> String.class.getDeclaredField("hash").get(""));

        Method negate = method("negate");
        Constructor<Target> constructor = Target.class.getConstructor();
        long sum = 0;
        for (int i = 0; i < 20_000; i++) sum += (byte) negate.invoke(null, (byte) i) + constructor.newInstance().fixed;
        System.out.println("through generated accessors: " + sum);

        Field fixed = Target.class.getDeclaredField("fixed"), small = Target.class.getField("small"), any = Target.class.getDeclaredField("any");
        Show.value("constant", () -> Target.class.getDeclaredField("CONSTANT").get(null));
        Show.failure("final", () -> fixed.setInt(target, 5));
        Show.value("final, opened", () -> { fixed.setAccessible(true); fixed.setInt(target, 5); return fixed.getDouble(target); });
        Show.value("short", () -> { small.set(target, (byte) -3); return target.small; });
        Show.value("volatile", () -> { any.set(target, "x"); return any.get(target); });

        Show.value("array", () -> Array.newInstance(long.class, 2, 1));
        Show.value("array of arrays", () -> Array.newInstance(String[].class, 1, 0).getClass());
        Show.value("widened element", () -> { double[] array = {0}; Array.setChar(array, 0, 'a'); return Array.get(array, 0); });
        Show.value("read wider", () -> Array.getLong(new byte[] {-1}, 0));
        Show.kind("read narrower", () -> Array.getInt(new long[1], 0));
        Show.failure("wrong element", () -> Array.set(new String[1], 0, 1));
        Show.kind("outside", () -> Array.get(new int[1], 1));
        Show.kind("no array", () -> Array.getLength("text"));
        Show.kind("of void", () -> Array.newInstance(void.class, 1));
        Show.kind("negative", () -> Array.newInstance(int.class, -1));
        Show.kind("256 dimensions", () -> Array.newInstance(int[].class, new int[255]));
    }
}
