import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.util.concurrent.Semaphore;
import javax.management.NotificationEmitter;
import rapidan.Collector;

/** A usage threshold is heard as it is crossed, though no cycle ends. */
public class ThresholdWithoutCycle {
    public static void main(String[] args) throws Exception {
        MemoryPoolMXBean pool = ManagementFactory.getMemoryPoolMXBeans().stream().filter(each -> each.getName().equals("Metaspace")).findAny().get();
        Semaphore heard = new Semaphore(0);
        ((NotificationEmitter) ManagementFactory.getMemoryMXBean()).addNotificationListener((notification, unused) -> heard.release(), null, null);
        Collector.runUntil(Collector.Point.AFTER_INIT_MARK);
        long threshold = pool.getUsage().getUsed() + 500_000;
        pool.setUsageThreshold(threshold);
        while (pool.getUsage().getUsed() < threshold) new Isolated("ThresholdWithoutCycle").loadClass("ThresholdWithoutCycle");
        heard.acquire();
        Expect.that(pool.getUsageThresholdCount() == 1 && Collector.heldAt().isPresent(), pool.getUsageThresholdCount());
        Collector.finishCycle();
        Expect.done();
    }
}
