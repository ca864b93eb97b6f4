// flags: -XX:+UseShenandoahGC -Xlog:gc,class+load:file=gc.log
import com.sun.management.GarbageCollectionNotificationInfo;
import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.management.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.locks.ReentrantLock;
import javax.management.NotificationEmitter;
import javax.management.openmbean.CompositeData;

/** What metrics libraries, size estimators and deadlock finders ask of the beans. */
public class MonitoringTools {
    static void everyPauseAndCycleIsAnnounced() throws InterruptedException {
        BlockingQueue<GarbageCollectionNotificationInfo> heard = new LinkedBlockingQueue<>();
        for (GarbageCollectorMXBean bean : ManagementFactory.getGarbageCollectorMXBeans())
            ((NotificationEmitter) bean).addNotificationListener((notification, unused) -> heard.add(GarbageCollectionNotificationInfo.from((CompositeData) notification.getUserData())), null, null);
        System.gc();
        Map<String, String> actions = new TreeMap<>();
        boolean hasMetadata = false;
        while (actions.size() < 2) {
            GarbageCollectionNotificationInfo info = heard.take();
            if (info.getGcAction().matches("Final Mark|end of GC cycle")) actions.put(info.getGcName(), info.getGcAction());
            if (info.getGcName().endsWith("Cycles")) hasMetadata = info.getGcInfo().getMemoryUsageAfterGc().get("Metaspace").getUsed() > 0;
        }
        System.out.println(actions + " " + hasMetadata);
    }

    static void locksAndTheirOwners() throws InterruptedException {
        ThreadMXBean threads = ManagementFactory.getThreadMXBean();
        ReentrantLock idle = new ReentrantLock(), wanted = new ReentrantLock();
        Object monitor = new Object();
        idle.lock();
        wanted.lock();
        Thread parked = Threads.start("parked", wanted::lock), blocked;
        synchronized (monitor) {
            blocked = Threads.start("blocked", () -> { synchronized (monitor) { monitor.notify(); } });
            Threads.await(parked, Thread.State.WAITING);
            Threads.await(blocked, Thread.State.BLOCKED);
            long[] ids = {Thread.currentThread().getId(), parked.getId(), blocked.getId()};
            for (long id : ids) System.out.println("owner: " + threads.getThreadInfo(id).getLockOwnerName());
            for (ThreadInfo info : threads.getThreadInfo(ids, true, true))
                System.out.println(info.getThreadName() + " owns " + info.getLockedSynchronizers().length + ", awaits " + info.getLockOwnerName());
        }
        wanted.unlock();
        idle.unlock();
    }

    public static void main(String[] args) throws Exception {
        HotSpotDiagnosticMXBean diagnostics = ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
        for (String name : List.of("UseCompressedOops", "UseCompressedClassPointers", "ObjectAlignmentInBytes", "CompactStrings", "UseG1GC", "UseShenandoahGC", "ThreadStackSize", "OnError"))
            System.out.println(name + "=" + diagnostics.getVMOption(name).getValue());
        System.out.println("verbose, with a log in a file: " + ManagementFactory.getMemoryMXBean().isVerbose() + " " + ManagementFactory.getClassLoadingMXBean().isVerbose());
        everyPauseAndCycleIsAnnounced();
        locksAndTheirOwners();
    }
}
