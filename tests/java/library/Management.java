// flags: -Xmx64m -Dmarker=1
import java.lang.management.*;
import java.util.concurrent.CyclicBarrier;
import javax.management.ObjectName;

/** The management beans give figures that follow what the program does. */
public class Management {
    public static class Plugin {}

    static long collections() { return ManagementFactory.getGarbageCollectorMXBeans().stream().mapToLong(GarbageCollectorMXBean::getCollectionCount).sum(); }

    static Thread lockInTurn(String name, Object first, Object second, CyclicBarrier barrier) {
        return Threads.start(name, () -> {
            synchronized (first) {
                barrier.await();
                synchronized (second) { System.out.println("not reached"); }
            }
        });
    }

    public static void main(String[] args) throws Exception {
        MemoryMXBean memory = ManagementFactory.getMemoryMXBean();
        long before = collections();
        byte[] held = new byte[20 << 20];
        memory.gc();
        MemoryUsage heap = memory.getHeapMemoryUsage();
        System.out.println("heap: " + (heap.getUsed() >= held.length) + " " + (heap.getMax() <= 64 << 20) + " " + (collections() > before));
        System.out.println("pools: " + ManagementFactory.getMemoryPoolMXBeans().stream().filter(pool -> pool.getUsage().getUsed() > 0).map(pool -> pool.getType().name()).distinct().sorted().toList());

        ClassLoadingMXBean classes = ManagementFactory.getClassLoadingMXBean();
        long unloaded = classes.getUnloadedClassCount();
        for (int i = 0; i < 10; i++) new Isolated("Management$Plugin").loadClass("Management$Plugin");
        System.out.println("classes: " + Collect.until(() -> classes.getUnloadedClassCount() >= unloaded + 10) + " " + (classes.getLoadedClassCount() > 300));

        RuntimeMXBean runtime = ManagementFactory.getRuntimeMXBean();
        System.out.println("runtime: " + runtime.getInputArguments().contains("-Dmarker=1") + " " + (runtime.getUptime() > 0) + " " + (runtime.getPid() == ProcessHandle.current().pid()));
        System.out.println("server: " + ManagementFactory.getPlatformMBeanServer().getAttribute(new ObjectName("java.lang:type=Runtime"), "SpecVersion"));

        ThreadMXBean threads = ManagementFactory.getThreadMXBean();
        System.out.println("threads: " + (threads.getCurrentThreadCpuTime() > 0) + " " + threads.findMonitorDeadlockedThreads());
        CyclicBarrier barrier = new CyclicBarrier(2);
        Thread left = lockInTurn("left", "a", "b", barrier), right = lockInTurn("right", "b", "a", barrier);
        while (threads.findMonitorDeadlockedThreads() == null) Thread.sleep(1);
        ThreadInfo info = threads.getThreadInfo(left.getId(), 1);
        System.out.println(info.getThreadName() + " " + info.getThreadState() + " on " + info.getLockInfo().getClassName() + " of " + info.getLockOwnerName());
        System.exit(0);
    }
}
