import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.Arrays;
import java.util.function.IntSupplier;
import java.util.regex.Pattern;

/**
 * Tenants LIBRARY N PERIOD makes and drops N loaders, then nine times as many, and says after each part that it has settled.
 * Each class has a name of its own. Of every PERIOD loaders, sixteen each do one thing for which the VM allocates,
 * and the rest only define a class.
 */
public class Tenants {
    public interface Tenant { int live(int way) throws Throwable; }

    static final String DIGITS = "00000000";
    static final int WAYS = 16;

    public static class Lodger00000000 implements Tenant {
        static int count = 1;
        int value = 2;

        static native double add(int one, double other);
        public int step(int x) { return x * 31 + value; }
        int hotThrow(int x, RuntimeException thrown) { if (x % 2 == 0) throw thrown; return x; }

        int hotCall(int x, RuntimeException thrown, Tenant other) throws Throwable {
            try {
                return hotThrow(step(x), thrown) + other.live(-1);
            } catch (IllegalStateException e) {
                return count;
            }
        }

        public int live(int way) throws Throwable {
            int sum = 0;
            switch (way) {
                case 0 -> {
                    RuntimeException thrown = new IllegalStateException();
                    for (int i = 0; i < 420; i++) sum += hotCall(i, thrown, i < 400 ? this : NOBODY); // Then it deoptimizes.
                }
                case 1 -> sum = ((IntSupplier) () -> step(1)).getAsInt();
                case 2 -> sum = (int) MethodHandles.lookup().findVirtual(getClass(), "step", MethodType.methodType(int.class, int.class)).invokeExact(this, 1);
                case 3 -> {
                    Method step = getClass().getMethod("step", int.class);
                    for (int i = 0; i < 20; i++) sum += (int) step.invoke(this, i);
                }
                case 4 -> sum = new Exception().getStackTrace().length + StackWalker.getInstance().walk(frames -> 1);
                case 5 -> sum = useThroughJni(this) + (int) add(1, 2);
                case 6 -> sum = new Lodger00000000[1][2][3].length + "text00000000".length();
                case 7 -> sum = Friend00000000.greet(null);
                case 8 -> sum = Missing00000000.count;
                case 9 -> sum = Failing00000000.count;
                case 10 -> { synchronized (getClass()) { Thread.currentThread().interrupt(); getClass().wait(); } }
                case 11 -> sum = ("lodger" + value).length();
                default -> {}
            }
            return sum;
        }
    }

    /** A sibling defines it, so there is a dependency, and a constraint on the name of a class that is never loaded. */
    public static class Friend00000000 { public static int greet(Missing00000000 nobody) { return 1; } }
    public static class Missing00000000 { static int count; }
    public static class Failing00000000 { static int count = Integer.parseInt("failing00000000"); }
    public static class Orphan00000000 extends Missing00000000 {}

    public static final Tenant NOBODY = way -> 0;
    static final Template LODGER = Template.of("Lodger"), FRIEND = Template.of("Friend"), FAILING = Template.of("Failing"), ORPHAN = Template.of("Orphan");

    /** A class file, and the places of the digits in it. */
    record Template(byte[] bytes, int[] places) {
        static Template of(String name) {
            byte[] bytes = Isolated.bytesOf("Tenants$" + name + DIGITS);
            return new Template(bytes, Pattern.compile(DIGITS).matcher(new String(bytes, ISO_8859_1)).results().mapToInt(found -> found.start()).toArray());
        }
    }

    static final class House extends ClassLoader {
        final String digits;

        House(String digits) {
            super(digits, Tenants.class.getClassLoader());
            this.digits = digits;
        }

        byte[] bytes(Template template) {
            byte[] bytes = template.bytes().clone(), own = digits.getBytes(ISO_8859_1);
            for (int place : template.places()) System.arraycopy(own, 0, bytes, place, own.length);
            return bytes;
        }

        Class<?> define(byte[] bytes) { return defineClass(null, bytes, 0, bytes.length); }

        // Not to ask the parent, which would keep a lock for each name.
        @Override protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            if (!name.endsWith(digits)) return super.loadClass(name, resolve);
            if (name.contains("Friend")) return new House(digits).define(bytes(FRIEND));
            if (name.contains("Failing")) return define(bytes(FAILING));
            throw new ClassNotFoundException(name);
        }
    }

    public static native int useThroughJni(Object tenant);
    static native long mallocCount(int which);
    static native void leak();

    static void letOne(int number, int period, String[] outcomes) {
        House house = new House(Integer.toString(10_000_000 + number));
        int way = number % period;
        if (way >= WAYS) {
            house.define(house.bytes(FRIEND));
            return;
        }
        byte[] lodger = house.bytes(LODGER);
        try {
            if (way == 12) house.define(Arrays.copyOf(lodger, number / period * 37 % lodger.length));
            if (way == 13) house.define(house.bytes(ORPHAN));
            Class<?> type = house.define(lodger);
            if (way == 14) house.define(lodger);
            if (way == 15) Proxy.newProxyInstance(house, new Class<?>[] {Runnable.class}, (proxy, method, arguments) -> null).toString();
            ((Tenant) type.getConstructor().newInstance()).live(way);
            outcomes[way] = "done";
        } catch (Throwable thrown) {
            outcomes[way] = thrown.getClass().getSimpleName();
        }
    }

    /** The library drops what it has cached of a dead class only when it next uses that cache. */
    static void settle() throws InterruptedException {
        for (int round = 0; round < 4; round++) {
            System.gc();
            MethodType.methodType(Tenants.class);
            Thread.sleep(5);
        }
        long blocks = mallocCount(0), bytes = mallocCount(1);
        System.out.println("settled: " + blocks + " blocks, " + bytes + " malloc bytes");
    }

    public static void main(String[] arguments) throws Exception {
        System.load(arguments[0]);
        int count = Integer.parseInt(arguments[1]), period = Integer.parseInt(arguments[2]), number = 0;
        if (count == 0) leak();
        String[] outcomes = new String[WAYS];
        for (int end : new int[] {WAYS, count, 10 * count}) {
            while (number < end) letOne(number++, period, outcomes);
            settle();
        }
        System.out.println(String.join(" ", outcomes));
    }
}
