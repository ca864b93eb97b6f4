// flags: -Xmx128m
import java.lang.management.*;
import java.lang.ref.WeakReference;
import java.util.*;
import java.util.concurrent.ConcurrentHashMap;
import javax.management.NotificationEmitter;
import javax.management.openmbean.CompositeData;

/** A pool tells listeners when it passes a threshold, and the thread that tells them keeps no loader alive. */
public class MemoryThresholds {
    static final int THRESHOLD = 24 << 20;
    static final Map<String, MemoryNotificationInfo> HEARD = new ConcurrentHashMap<>();
    static final InheritableThreadLocal<Object> INHERITED = new InheritableThreadLocal<>();
    static byte[] ballast;

    public static class Plugin implements Runnable {
        public void run() {
            for (MemoryPoolMXBean pool : ManagementFactory.getMemoryPoolMXBeans())
                if (pool.getName().equals("Metaspace")) pool.setUsageThreshold(Long.MAX_VALUE);
        }
    }

    static WeakReference<ClassLoader> runPlugin() throws Exception {
        Isolated loader = new Isolated("MemoryThresholds$Plugin");
        Thread thread = Threads.start("plugin", () -> {
            Thread.currentThread().setContextClassLoader(loader);
            INHERITED.set(loader);
            loader.<Runnable>make("MemoryThresholds$Plugin").run();
        });
        thread.join();
        return new WeakReference<>(loader);
    }

    public static void main(String[] args) throws Exception {
        WeakReference<ClassLoader> plugin = runPlugin();
        Show.value("the first to ask can unload", () -> Collect.dies(plugin));

        MemoryPoolMXBean heap = ManagementFactory.getMemoryPoolMXBeans().stream()
            .filter(pool -> pool.getType() == MemoryType.HEAP && pool.isUsageThresholdSupported()).findFirst().get();
        ((NotificationEmitter) ManagementFactory.getMemoryMXBean()).addNotificationListener(
            (note, unused) -> HEARD.put(note.getType(), MemoryNotificationInfo.from((CompositeData) note.getUserData())), null, null);
        heap.setUsageThreshold(THRESHOLD);
        heap.setCollectionUsageThreshold(THRESHOLD);
        Show.value("before", () -> heap.isCollectionUsageThresholdExceeded() + " " + HEARD);
        for (int crossing = 1; crossing <= 2; crossing++) {
            HEARD.clear();
            ballast = new byte[THRESHOLD * 2];
            Collect.until(() -> HEARD.size() == 2);
            new TreeMap<>(HEARD).forEach((type, info) ->
                System.out.println(type + " " + info.getPoolName().equals(heap.getName()) + " " + (info.getUsage().getUsed() >= THRESHOLD)));
            long seen = heap.getCollectionUsageThresholdCount();
            Show.value("each cycle counts", () -> Collect.until(() -> heap.getCollectionUsageThresholdCount() > seen));
            Show.value("crossings", heap::getUsageThresholdCount);
            ballast = null;
            Show.value("below again", () -> Collect.until(() -> !heap.isUsageThresholdExceeded() && !heap.isCollectionUsageThresholdExceeded()));
        }
    }
}
