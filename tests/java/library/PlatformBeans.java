// flags: -Xmx64m -XX:MaxMetaspaceSize=200m
import com.sun.management.GarbageCollectionNotificationInfo;
import com.sun.management.GcInfo;
import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.management.*;
import java.util.*;
import java.util.concurrent.*;
import javax.management.*;
import javax.management.openmbean.CompositeData;

/** A monitoring tool can read every attribute of every platform bean; pools, managers and flags agree with the VM. */
public class PlatformBeans {
    static volatile Object sink;

    static void readEveryAttribute() throws Exception {
        MBeanServer server = ManagementFactory.getPlatformMBeanServer();
        Set<String> types = new TreeSet<>();
        for (ObjectName name : server.queryNames(new ObjectName("java.*:*"), null)) {
            types.add(name.getKeyProperty("type"));
            for (MBeanAttributeInfo attribute : server.getMBeanInfo(name).getAttributes()) {
                try {
                    server.getAttribute(name, attribute.getName());
                } catch (RuntimeMBeanException refusal) {
                    if (!(refusal.getCause() instanceof UnsupportedOperationException)) throw refusal;
                }
            }
        }
        types.remove("Compilation"); // There is none with -Xint.
        System.out.println(types);
    }

    static long heapPeak() {
        return ManagementFactory.getMemoryPoolMXBeans().stream().filter(pool -> pool.getType() == MemoryType.HEAP).mapToLong(pool -> pool.getPeakUsage().getUsed()).sum();
    }

    static void hearOfACollection() throws InterruptedException {
        BlockingQueue<GarbageCollectionNotificationInfo> heard = new LinkedBlockingQueue<>();
        for (GarbageCollectorMXBean collector : ManagementFactory.getGarbageCollectorMXBeans())
            ((NotificationEmitter) collector).addNotificationListener((notification, unused) ->
                heard.add(GarbageCollectionNotificationInfo.from((CompositeData) notification.getUserData())), null, null);
        sink = new byte[20 << 20];
        System.gc();
        GcInfo cycle = heard.take().getGcInfo();
        while (cycle.getMemoryUsageAfterGc().values().stream().noneMatch(usage -> usage.getUsed() > 20 << 20)) cycle = heard.take().getGcInfo();
        System.out.println("heard: " + (cycle.getId() > 0) + " " + (cycle.getStartTime() > 0 && cycle.getEndTime() <= ManagementFactory.getRuntimeMXBean().getUptime()));
    }

    public static void main(String[] args) throws Exception {
        readEveryAttribute();
        Show.value("each pool's managers manage it", () -> ManagementFactory.getMemoryPoolMXBeans().stream().allMatch(pool ->
            ManagementFactory.getMemoryManagerMXBeans().stream().allMatch(manager ->
                List.of(pool.getMemoryManagerNames()).contains(manager.getName()) == List.of(manager.getMemoryPoolNames()).contains(pool.getName()))));
        Show.value("metadata limit", () -> ManagementFactory.getMemoryPoolMXBeans().stream().filter(pool -> pool.getName().equals("Metaspace")).findFirst().get().getUsage().getMax());

        sink = new byte[30 << 20];
        System.gc();
        sink = null;
        System.gc();
        Show.value("the peak stays", () -> heapPeak() > 30 << 20);
        ManagementFactory.getMemoryPoolMXBeans().forEach(MemoryPoolMXBean::resetPeakUsage);
        Show.value("until it is reset", () -> heapPeak() < 30 << 20);
        hearOfACollection();

        HotSpotDiagnosticMXBean flags = ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
        for (String name : List.of("MaxMetaspaceSize", "DisableExplicitGC", "MaxRAMPercentage", "ErrorFile", "Nonesuch"))
            Show.value(name, () -> flags.getVMOption(name));
    }
}
