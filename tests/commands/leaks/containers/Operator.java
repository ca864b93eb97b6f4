import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.management.ManagementFactory;
import java.lang.ref.Cleaner;
import java.util.*;
import java.util.concurrent.CountDownLatch;
import javax.management.ObjectName;
import org.apache.catalina.startup.Bootstrap;
import org.apache.felix.framework.Felix;
import org.osgi.framework.Bundle;
import org.osgi.framework.wiring.FrameworkWiring;

/** Starts a container with "shop" and "blog" in it, and with "undeploy" takes the shop out. -Ddump=FILE dumps the heap. */
public class Operator {
    static Object container;

    static void tomcat(boolean undeploys) throws Exception {
        Bootstrap bootstrap = new Bootstrap();
        container = bootstrap;
        bootstrap.init();
        bootstrap.start();
        Object[] name = {"/shop"};
        if (undeploys) ManagementFactory.getPlatformMBeanServer().invoke(
            new ObjectName("Catalina:type=Host,host=localhost"), "removeChild", name, new String[] {"java.lang.String"});
    }

    static void felix(boolean undeploys) throws Exception {
        Felix felix = new Felix(Map.of("org.osgi.framework.storage.clean", "onFirstInit", "org.osgi.framework.bootdelegation", "*"));
        container = felix;
        felix.start();
        felix.getBundleContext().installBundle("file:blog.jar").start();
        Bundle shop = felix.getBundleContext().installBundle("file:shop.jar");
        shop.start();
        if (!undeploys) return;
        shop.uninstall();
        CountDownLatch refreshed = new CountDownLatch(1);
        felix.adapt(FrameworkWiring.class).refreshBundles(null, event -> refreshed.countDown());
        refreshed.await();
    }

    public static void main(String[] args) throws Exception {
        Thread pooled = new Thread(() -> { while (true) java.util.concurrent.locks.LockSupport.park(); }, "pooled");
        pooled.start();
        System.getProperties().putAll(
            Map.of("cleaner", Cleaner.create(), "byClass", new WeakHashMap<>(), "errors", new ArrayList<>(), "pooled", pooled));
        if (args[0].equals("tomcat")) tomcat(args[1].equals("undeploy"));
        else felix(args[1].equals("undeploy"));
        if (System.getProperty("dump") != null)
            ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class).dumpHeap(System.getProperty("dump"), true);
        System.exit(0);
    }
}
