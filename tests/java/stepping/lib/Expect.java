import rapidan.Collector;

/** The checks of a test that java cannot run. A failure ends it with exit code 1, whichever thread meets it. */
public final class Expect {
    private static int count;

    public static synchronized void that(boolean holds, Object... what) {
        count++;
        if (holds) return;
        new AssertionError(java.util.Arrays.toString(what) + " at " + Collector.heldAt()).printStackTrace();
        Runtime.getRuntime().halt(1);
    }

    public static void thrown(Class<? extends Throwable> type, String words, Runnable action) {
        try {
            action.run();
            that(false, "nothing was thrown", words);
        } catch (RuntimeException e) {
            that(type.isInstance(e) && String.valueOf(e.getMessage()).contains(words), e, words);
        }
    }

    public static synchronized void done() {
        that(count > 0, "nothing was checked");
        System.out.println(count + " checks");
    }
}
