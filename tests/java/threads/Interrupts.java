import java.nio.ByteBuffer;
import java.nio.channels.Pipe;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.locks.LockSupport;

/** Each way to block ends on an interrupt, whether that comes before or during it. */
public class Interrupts {
    static void interrupt(String name, Thread.State state, Show.Action blocking) throws Exception {
        Show.Action report = () -> {
            Show.effect(name, blocking);
            System.out.println("  flag " + Thread.interrupted());
        };
        Thread blocked = Threads.start(name, report);
        Threads.await(blocked, state);
        blocked.interrupt();
        blocked.join();
        Threads.start(name, () -> {
            Thread.currentThread().interrupt();
            report.run();
        }).join();
    }

    public static void main(String[] args) throws Exception {
        Object lock = new Object();
        Thread main = Thread.currentThread();
        interrupt("sleep", Thread.State.TIMED_WAITING, () -> Thread.sleep(Long.MAX_VALUE));
        interrupt("wait", Thread.State.WAITING, () -> { synchronized (lock) { lock.wait(); } });
        interrupt("timed wait", Thread.State.TIMED_WAITING, () -> { synchronized (lock) { lock.wait(Long.MAX_VALUE); } });
        interrupt("join", Thread.State.WAITING, main::join);
        interrupt("take", Thread.State.WAITING, new LinkedBlockingQueue<>()::take);
        interrupt("park", Thread.State.TIMED_WAITING, () -> {
            while (!Thread.currentThread().isInterrupted()) LockSupport.parkNanos(Long.MAX_VALUE);
        });
        interrupt("channel", Thread.State.RUNNABLE, () -> Pipe.open().source().read(ByteBuffer.allocate(1)));
        LockSupport.unpark(main);
        LockSupport.park();
        LockSupport.parkUntil(System.currentTimeMillis() + 5);
        LockSupport.parkUntil(1);
        System.out.println("a permit and a deadline each end a park");
        Show.effect("negative sleep", () -> Thread.sleep(-1));
    }
}
