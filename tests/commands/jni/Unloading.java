import java.lang.ref.WeakReference;
import java.nio.file.Files;
import java.nio.file.Path;

/** A library lives as long as the loader that loaded it. The argument is the path of plugin.c's library. */
public class Unloading {
    public static class Plugin implements Runnable {
        static { System.load(System.getProperty("library")); }

        /** Collects from inside the native method. */
        static native int collectAndCount();

        @Override public void run() { System.out.println("call " + collectAndCount() + " of this copy"); }
    }

    static boolean isMapped(String library) {
        try {
            return Files.readString(Path.of("/proc/self/maps")).contains(library);
        } catch (java.io.IOException e) {
            throw new java.io.UncheckedIOException(e);
        }
    }

    static WeakReference<ClassLoader> useOnce() throws ReflectiveOperationException {
        Isolated loader = new Isolated("Unloading$Plugin");
        loader.<Runnable>make("Unloading$Plugin").run();
        Show.failure("a second loader", () -> new Isolated("Unloading$Plugin").make("Unloading$Plugin"));
        loader.<Runnable>make("Unloading$Plugin").run();
        return new WeakReference<>(loader);
    }

    public static void main(String[] arguments) throws Exception {
        System.setProperty("library", arguments[0]);
        for (int round = 0; round < 2; round++) {
            System.out.println("the loader dies: " + Collect.dies(useOnce()));
            System.out.println("hazard 46: the library goes after it: " + Collect.until(() -> !isMapped(arguments[0])));
            System.out.println("JNI_OnUnload ran: " + (System.clearProperty("unloaded") != null));
        }
    }
}
