import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.LockSupport;

/** Virtual threads: VirtualThreads parked COUNT, or VirtualThreads handoff. */
public class VirtualThreads {
    static volatile int turn;
    static volatile Object sink;

    /** Parks so many, and then makes garbage, so that there are pauses to measure. */
    static long parked(int count) throws InterruptedException {
        CountDownLatch arrived = new CountDownLatch(count);
        Thread[] threads = new Thread[count];
        for (int i = 0; i < count; i++) {
            threads[i] = Thread.startVirtualThread(() -> {
                arrived.countDown();
                while (turn == 0) LockSupport.park();
            });
        }
        arrived.await();
        for (int i = 0; i < 30_000_000; i++) sink = new long[14];
        turn = 1;
        for (Thread thread : threads) LockSupport.unpark(thread);
        for (Thread thread : threads) thread.join();
        return count;
    }

    static long handoff(int count) throws InterruptedException {
        Thread[] players = new Thread[2];
        for (int i = 0; i < 2; i++) {
            int own = i;
            players[i] = Thread.ofVirtual().unstarted(() -> {
                for (int next = own; next < count; next += 2) {
                    while (turn != next) LockSupport.park();
                    turn = next + 1;
                    LockSupport.unpark(players[1 - own]);
                }
            });
        }
        long start = System.nanoTime();
        for (Thread player : players) player.start();
        for (Thread player : players) player.join();
        System.out.println("metric handoff_ns " + (double) (System.nanoTime() - start) / count);
        return turn;
    }

    public static void main(String[] args) throws InterruptedException {
        System.out.println("check " + (args[0].equals("parked") ? parked(Integer.parseInt(args[1])) : handoff(3_000_000)));
    }
}
