/** Starts and awaits the threads of a test. A thread that throws ends the test with a failure. */
public final class Threads {
    public interface Task { void run(int index) throws Throwable; }

    public static Thread start(String name, Show.Action action) {
        Thread thread = new Thread(() -> {
            try {
                action.run();
            } catch (Throwable thrown) {
                thrown.printStackTrace();
                Runtime.getRuntime().halt(70);
            }
        }, name);
        thread.start();
        return thread;
    }

    public static void together(int count, Task task) throws InterruptedException {
        Thread[] threads = new Thread[count];
        for (int i = 0; i < count; i++) {
            int index = i;
            threads[i] = start("worker-" + i, () -> task.run(index));
        }
        for (Thread thread : threads) thread.join();
    }

    public static void uninterrupted(Show.Action action) {
        try {
            action.run();
        } catch (Throwable thrown) {
            throw new AssertionError(thrown);
        }
    }

    public static void await(Thread thread, Thread.State state) throws InterruptedException {
        while (thread.getState() != state) Thread.sleep(1);
    }
}
