// flags: -Xmx32m -XX:-UseYoungGeneration -Xlog:gc
import java.util.concurrent.atomic.AtomicLong;
import rapidan.Collector;

/**
 * Lesson 10: a thread allocates faster than the collector frees, and waits for memory.
 *
 * <p>The collector is held in the middle of marking, so it is as slow as a collector can be.
 */
public class LessonStalls {
    static volatile byte[] garbage;

    public static void main(String[] args) throws InterruptedException {
        AtomicLong kilobytes = new AtomicLong();
        Thread greedy = new Thread(() -> {
            while (kilobytes.incrementAndGet() < 100_000) garbage = new byte[1000];
        }, "greedy");
        Collector.runUntil(Collector.Point.BEFORE_FINAL_MARK);
        greedy.start();
        for (long seen = 0; seen < 20_000 || seen != kilobytes.get(); Thread.sleep(300)) seen = kilobytes.get();
        Collector.finishCycle();
        greedy.join();
        System.out.println("greedy has allocated 100 MB in a heap of 32");
    }
}
