// exit: 1
/** An exception that leaves main is reported; other threads and the shutdown hooks still run, and the exit code is 1. */
public class Uncaught {
    public static void main(String[] args) throws Exception {
        System.setErr(System.out);
        Thread handled = new Thread(() -> { throw new Error("handled"); }, "with a handler");
        handled.setUncaughtExceptionHandler((thread, thrown) -> System.out.println(thread.getName() + ": " + thrown));
        handled.start();
        handled.join();
        Thread main = Thread.currentThread();
        Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("hook")));
        Threads.start("survivor", () -> {
            main.join();
            System.out.println("after main: " + main.getState());
        });
        throw new IllegalStateException("from main", new Exception("cause"));
    }
}
