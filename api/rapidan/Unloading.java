package rapidan;

import java.lang.management.ClassLoadingMXBean;
import java.lang.management.ManagementFactory;
import java.lang.ref.WeakReference;
import java.util.Arrays;
import java.util.Objects;
import java.util.Optional;

/**
 * Tests for class loader leaks.
 *
 * <pre>{@code
 * WeakReference<ClassLoader> loader = runPluginAndDropIt();
 * Unloading.assertUnloaded(loader);
 * }</pre>
 *
 * <p>On another VM these methods still collect and check, but cannot give a path.
 */
@SuppressWarnings("removal") // Finalizers can stand between a root and a loader for as long as a JDK has them.
public final class Unloading {
    static final boolean ON_RAPIDAN = "rapidan".equals(System.getProperty("java.vm.name"));
    /** Each finalizer or cleaner that stands between a root and the loader can cost a collection. */
    private static final int COLLECTIONS = 5;

    private Unloading() {}

    /**
     * Collects until the loader is gone. On rapidan that clears soft references too.
     *
     * @throws AssertionError if it stays, with the path that holds it as the message
     */
    public static void assertUnloaded(WeakReference<? extends ClassLoader> loader) {
        for (int round = 0; round < COLLECTIONS && loader.get() != null; round++) {
            if (ON_RAPIDAN) {
                collect();
            } else {
                System.gc();
            }
            System.runFinalization();
        }
        Optional<String> reason = whyAlive(loader);
        if (reason.isPresent()) throw new AssertionError("The class loader is still alive.\n" + reason.get());
    }

    /**
     * Says what holds the loader now, as the leak report would. On another VM, where only a collection can tell, it
     * runs one.
     *
     * @return empty if nothing holds it, so that the next cycle can unload it
     */
    public static Optional<String> whyAlive(WeakReference<? extends ClassLoader> loader) {
        Objects.requireNonNull(loader, "loader");
        if (ON_RAPIDAN) return Optional.ofNullable(explain(loader));
        if (loader.get() != null) System.gc();
        return loader.get() == null ? Optional.empty() : Optional.of("Run on rapidan to see what holds it.");
    }

    /** Whether this VM can find loaders by itself, as {@link #assertUnloadedSince} needs. */
    public static boolean canFindLoaders() {
        return ON_RAPIDAN;
    }

    /** This moment, for {@link #assertUnloadedSince}. */
    public static long mark() {
        if (!ON_RAPIDAN) throw new UnsupportedOperationException("Only rapidan can find the loaders that were made.");
        return now();
    }

    /**
     * Checks every loader that any thread has made since the mark, but for the JDK's own and those that are in use.
     *
     * @param ignored objects that are about to be dropped, so that what only they hold is no leak. One that the program
     *     has kept, other than in a local variable or through a test framework, counts all the same.
     * @throws AssertionError if one is held strongly, with the paths as the message
     */
    public static void assertUnloadedSince(long mark, Object... ignored) {
        String reason = explainSince(mark, ignored);
        for (int round = 0; round < COLLECTIONS && reason != null; round++) {
            collect();
            System.runFinalization();
            reason = explainSince(mark, ignored);
        }
        if (reason != null) throw new AssertionError("Class loaders are still alive.\n" + reason);
    }

    /** Reads the VM's counters. */
    public static Counters counters() {
        if (ON_RAPIDAN) return new Counters(readCounters());
        long[] values = new long[Counters.COUNT];
        Arrays.fill(values, Counters.UNKNOWN);
        ClassLoadingMXBean classes = ManagementFactory.getClassLoadingMXBean();
        values[0] = classes.getTotalLoadedClassCount();
        values[1] = classes.getUnloadedClassCount();
        return new Counters(values);
    }

    /** Totals since the VM started, and sizes now. Another VM knows only the two of classes. */
    public static final class Counters {
        /** The value of a counter that this VM does not have. */
        public static final long UNKNOWN = -1;

        private static final int COUNT = 9;

        public final long classesLoaded;
        public final long classesUnloaded;
        /** Class loader data: one for each loader that has been used, and one for each weak hidden class. */
        public final long cldsCreated;

        public final long cldsUnloaded;
        public final long dependenciesRecorded;
        public final long metadataBytes;
        public final long nmethodsInstalled;
        public final long nmethodsFreed;
        public final long codeBytes;

        private Counters(long[] values) {
            classesLoaded = values[0];
            classesUnloaded = values[1];
            cldsCreated = values[2];
            cldsUnloaded = values[3];
            dependenciesRecorded = values[4];
            metadataBytes = values[5];
            nmethodsInstalled = values[6];
            nmethodsFreed = values[7];
            codeBytes = values[8];
        }

        @Override
        public String toString() {
            return String.format(
                    "classes: %d loaded, %d unloaded; CLDs: %d created, %d unloaded; %d dependencies;"
                            + " %d bytes of metadata; nmethods: %d installed, %d freed; %d bytes of code",
                    classesLoaded, classesUnloaded, cldsCreated, cldsUnloaded, dependenciesRecorded,
                    metadataBytes, nmethodsInstalled, nmethodsFreed, codeBytes);
        }
    }

    private static native void collect();

    private static native String explain(WeakReference<?> loader);

    private static native long now();

    private static native String explainSince(long mark, Object[] ignored);

    private static native long[] readCounters();
}
