// flags: -Dgiven=été -Dempty -ea -da:Unchecked
// args: "two words" "" 世界
import java.util.*;

/** Properties, arguments, assertions, arraycopy, clone and the clocks. */
public class SystemServices {
    static class Checked { static void run() { assert false : "enabled"; } }

    Object copy() throws CloneNotSupportedException { return clone(); }

    static void copy(String label, Object from, int start, Object to, int at, int length) {
        Show.value(label, () -> { System.arraycopy(from, start, to, at, length); return to; });
    }

    public static void main(String[] args) throws Exception {
        System.out.println(List.of(args));
        for (String name : List.of("given", "empty", "java.specification.version", "java.vm.specification.version", "java.class.version", "os.arch", "file.encoding", "sun.java.command")) {
            System.out.println(name + "=" + System.getProperty(name));
        }
        Show.effect("assertion", Checked::run);
        Show.effect("no assertion", Unchecked::run);
        Show.value("clone", new SystemServices()::copy);

        int[] ints = {1, 2, 3, 4, 5};
        String[] strings = new String[3];
        copy("up", ints, 0, ints, 1, 4);
        copy("down", ints, 2, ints, 0, 3);
        copy("nothing at the end", ints, 5, ints, 5, 0);
        copy("past the source", ints, 3, ints, 0, 3);
        copy("past the destination", strings, 0, strings, 1, 3);
        copy("overflowing", ints, 1, ints, 1, Integer.MAX_VALUE);
        copy("negative start", ints, -1, ints, 0, 1);
        copy("negative length", ints, 0, ints, 0, -1);
        copy("other type", ints, 0, new long[5], 0, 1);
        copy("no array", "text", 0, ints, 0, 1);
        Show.failure("mixed elements", () -> System.arraycopy(new Object[] {"a", 1, "c"}, 0, strings, 0, 3));
        System.out.println("copied up to the misfit: " + Arrays.toString(strings));

        long nanos = System.nanoTime(), millis = System.currentTimeMillis();
        Thread.sleep(20);
        System.out.println((System.nanoTime() - nanos >= 20_000_000) + " " + (java.time.Instant.now().toEpochMilli() >= millis + 19));
        Runtime runtime = Runtime.getRuntime();
        System.out.println(runtime.availableProcessors() > 0 && runtime.freeMemory() > 0 && runtime.totalMemory() <= runtime.maxMemory());
        Show.failure("missing library", () -> System.loadLibrary("no-such-library"));
    }
}

class Unchecked { static void run() { assert false : "disabled"; } }
