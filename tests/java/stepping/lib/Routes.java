/** For tests that reach a slot by every route, first interpreted and then compiled. They run with -Xbatch. */
public final class Routes {
    public interface Work { void run() throws Throwable; }

    private static final int CALLS_UNTIL_COMPILED = 3000;

    public static void coldThenHot(Work useEachRoute, Work test) throws Throwable {
        useEachRoute.run(); // Linking must not happen in the test, where it would load the slots.
        test.run();
        for (int call = 0; call < CALLS_UNTIL_COMPILED; call++) useEachRoute.run();
        test.run();
    }
}
