// exit: 7
import java.util.Arrays;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;

/** Threads from start to exit: states, groups, other threads' stacks, and an exit past running threads (hazards 22, 23). */
public class Lifecycle {
    static void sleepDeep(int depth, CountDownLatch latch) throws InterruptedException {
        if (depth == 0) latch.await();
        else sleepDeep(depth - 1, latch);
    }

    public static void main(String[] args) throws Exception {
        Thread main = Thread.currentThread();
        System.out.println(main + " " + main.getState() + " " + main.isDaemon() + " " + main.getThreadGroup().getParent().getName());
        InheritableThreadLocal<String> inherited = new InheritableThreadLocal<>();
        inherited.set("inherited");
        Thread child = new Thread(new ThreadGroup("group"), () -> {
            Thread.currentThread().setName("renamed \u00e9\u4e16 to more than sixteen bytes");
            System.out.println(Thread.currentThread().toString().replaceFirst("#\\d+,", "") + " " + inherited.get());
        });
        child.setPriority(Thread.MIN_PRIORITY);
        System.out.println(child.getState() + " " + child.isAlive() + " " + child.getStackTrace().length);
        child.start();
        child.join();
        System.out.println(child.getState() + " " + child.isAlive() + " " + child.getThreadGroup() + " " + child.getStackTrace().length);
        Show.effect("second start", child::start);

        CountDownLatch latch = new CountDownLatch(1);
        Thread sleeper = Threads.start("sleeper", () -> sleepDeep(300, latch));
        Threads.await(sleeper, Thread.State.WAITING);
        System.gc();
        System.out.println(Arrays.stream(sleeper.getStackTrace()).filter(frame -> frame.getMethodName().equals("sleepDeep")).count());
        System.out.println(Thread.getAllStackTraces().get(sleeper)[1].getMethodName());
        latch.countDown();

        AtomicInteger ran = new AtomicInteger();
        for (int batch = 0; batch < 20; batch++) Threads.together(16, index -> ran.addAndGet(new int[index + 1].length));
        System.out.println(ran);

        Threads.start("spinner", () -> { while (true) ran.set(new int[8].length); });
        Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("hook")));
        Threads.start("exiter", () -> System.exit(7)).join();
        System.out.println("not reached");
    }
}
