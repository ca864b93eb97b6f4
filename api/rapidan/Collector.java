package rapidan;

import java.util.Optional;

/**
 * Steps through a collection: hold the collector at a named point, act, and look.
 *
 * <pre>{@code
 * Collector.runUntil(Point.BEFORE_UPDATING);
 * System.out.println(Collector.look(list, "head")); // The slot still names the old copy.
 * Collector.finishCycle();
 * }</pre>
 *
 * <p>Looking passes no barrier, so it marks, copies and heals nothing. On another VM every method throws {@link
 * UnsupportedOperationException}.
 */
public final class Collector {
    /** Where the collector can be held, in the order of a cycle. */
    public enum Point {
        /** The marking barrier is on. Only the stacks of threads that have run on are marked. */
        AFTER_INIT_MARK,
        /** All stacks are marked. No object has been scanned. */
        AFTER_MARK_ROOTS,
        /** The graph is traced, and the collection set chosen. */
        BEFORE_FINAL_MARK,
        /** The load and weak barriers are on, and compiled code is armed. Nothing weak has been cleared. */
        AFTER_FINAL_MARK,
        /** Weak references are cleared, but not queued. Dead loaders are still linked. */
        BEFORE_UNLOADING,
        /** Dead loaders and code are unlinked, and live code is healed. */
        BEFORE_RENDEZVOUS,
        /** Every thread has polled since. Nothing has been freed. */
        BEFORE_PURGE,
        /** Classes are unloaded, references queued, and regions with nothing live in them freed. */
        BEFORE_EVACUATION,
        /** The collector has copied every second live object of the collection set. */
        MID_EVACUATION,
        /** Every one is copied, or stays. Slots in the heap may still name old copies. */
        BEFORE_UPDATING,
        /** No slot names an old copy, and the load barrier is off. */
        BEFORE_FREEING,
    }

    private static final Point[] POINTS = Point.values();

    private Collector() {}

    /**
     * Lets the collector run until it next comes to the point, and holds it there. If it was not held, that is in a
     * cycle that begins after this call.
     *
     * <p>The hold ends, with a warning, if this thread waits for a cycle, as {@code System.gc()} or a full heap makes it.
     * It also ends with the thread.
     */
    public static synchronized void runUntil(Point point) {
        requireRapidan();
        runTo(point.ordinal(), false);
    }

    /**
     * The same for a young cycle. It passes the points of class unloading with nothing to do. An old cycle that is held
     * at {@link Point#AFTER_INIT_MARK} or {@link Point#AFTER_MARK_ROOTS} stands still meanwhile, and {@link #runUntil}
     * goes on with it.
     */
    public static synchronized void runYoungUntil(Point point) {
        requireRapidan();
        runTo(point.ordinal(), true);
    }

    /** Runs a young cycle, as {@code System.gc()} runs an old one. That makes every object old. */
    public static void collectYoung() {
        requireRapidan();
        runYoung();
    }

    /** Lets the collector go on, and waits for the end of its cycle. */
    public static synchronized void finishCycle() {
        requireRapidan();
        release();
    }

    /** Empty if the collector is not held. */
    public static Optional<Point> heldAt() {
        requireRapidan();
        int ordinal = heldOrdinal();
        return ordinal < 0 ? Optional.empty() : Optional.of(POINTS[ordinal]);
    }

    /** Runs a cycle that heals compiled code the direct or the general way, and gives the nanoseconds of that step. */
    public static synchronized long timeCodeRoots(boolean isDirect) {
        runUntil(Point.BEFORE_UNLOADING);
        chooseClosure(isDirect);
        runUntil(Point.BEFORE_RENDEZVOUS);
        long nanos = endTiming();
        finishCycle();
        return nanos;
    }

    /** From now on every n-th copy, by any thread, finds no room, so that its object stays. Zero ends that. */
    public static void failEveryNthCopy(int n) {
        requireRapidan();
        if (n < 0) throw new IllegalArgumentException("n is negative: " + n);
        failCopies(n);
    }

    /**
     * Looks at an object, or at what a slot holds. An object that the program has loaded has passed the barrier, so
     * name a path to one that it should not touch.
     *
     * @param start an object; or a class, to begin with one of its static fields
     * @param path names of fields and indexes of elements. That of a reference's referent is "referent".
     * @throws IllegalArgumentException if there is no such slot
     */
    public static ObjectView look(Object start, Object... path) {
        requireRapidan();
        return new ObjectView(new Answer(ObjectView.look(start, path)));
    }

    /** Looks at a loader's data; null is the boot loader. Empty if the loader has not been used yet. */
    public static Optional<LoaderView> lookAtLoader(ClassLoader loader) {
        requireRapidan();
        return LoaderView.of(LoaderView.lookAtLoader(loader));
    }

    /** The same for the newest loader of that name, without keeping it alive. Empty once it is unlinked. */
    public static Optional<LoaderView> lookAtLoaderNamed(String name) {
        requireRapidan();
        return LoaderView.of(LoaderView.lookByName(name));
    }

    /**
     * Plays a thread that walks all loaders' data and is slow. From {@link Point#BEFORE_UNLOADING}, it steps on that of
     * a dead loader, and lets the collector run to {@link Point#BEFORE_PURGE}. It keeps the rendezvous waiting, and no
     * safepoint can end meanwhile.
     *
     * @return the loader's name, as it reads it from that data after the wait
     */
    public static synchronized String lingerOnDeadLoader(String name, int millis) {
        requireRapidan();
        if (millis < 0) throw new IllegalArgumentException("millis is negative: " + millis);
        return LoaderView.linger(name, millis);
    }

    /**
     * Initializes the class, and compiles the method unless it has code. Call the method first: the compiler leaves
     * out what has never run.
     *
     * @param method its name; with its descriptor if it is overloaded, as in "run(I)V"
     * @return false if it stays interpreted, as with -Xint
     */
    public static boolean compile(Class<?> holder, String method) {
        requireRapidan();
        return CodeView.compile(holder, method);
    }

    /**
     * Compiles the method, and runs the action between the making of its code and the installing. Nothing else is
     * compiled meanwhile: requests are only queued, and nobody waits for them.
     *
     * @return false if the action was not run, as the method has code or stays interpreted, or the compiler is held
     */
    public static boolean whileCompiling(Class<?> holder, String method, Runnable action) {
        requireRapidan();
        if (!CodeView.tryHold(holder, method)) return false;
        try {
            action.run();
        } finally {
            CodeView.release();
        }
        CodeView.compile(holder, method);
        return true;
    }

    /** Looks at a method's nmethod. Empty if it has none that is valid. */
    public static Optional<CodeView> lookAtCode(Class<?> holder, String method) {
        requireRapidan();
        Object[] parts = CodeView.look(holder, method);
        return parts == null ? Optional.empty() : Optional.of(new CodeView(new Answer(parts)));
    }

    private static void requireRapidan() {
        if (Unloading.ON_RAPIDAN) return;
        throw new UnsupportedOperationException(
                "rapidan.Collector needs rapidan, but this is " + System.getProperty("java.vm.name"));
    }

    private static native void runTo(int ordinal, boolean isYoung);

    private static native void runYoung();

    private static native void release();

    private static native int heldOrdinal();

    private static native void chooseClosure(boolean isDirect);

    private static native long endTiming();

    private static native void failCopies(int period);
}
