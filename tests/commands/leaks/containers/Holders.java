import java.lang.management.ManagementFactory;
import java.lang.ref.Cleaner;
import java.security.Provider;
import java.security.Security;
import java.util.*;
import java.util.concurrent.*;
import java.util.logging.*;
import javax.management.ObjectName;

/** The code of a deployment, which makes each well-known mistake. With -Dfixed=true it follows the report's advice. */
public class Holders {
    static final ThreadLocal<Object> CURRENT_USER = new ThreadLocal<>();
    private final List<AutoCloseable> fixes = new ArrayList<>();

    public interface CounterMBean { int getCount(); }

    public static class Counter implements CounterMBean {
        public int getCount() { return 0; }
    }

    static class Ciphers extends Provider {
        Ciphers(String name) { super(name, "1", ""); }
    }

    static class Audit extends StreamHandler {}

    static class Hook extends Thread {}

    /** The host lends these, since a bundle cannot name the host's classes. */
    @SuppressWarnings("unchecked")
    static <T> T shared(String name) { return (T) System.getProperties().get(name); }

    static void idle() {
        try {
            new CountDownLatch(1).await();
        } catch (InterruptedException e) {
            // It is time to end.
        }
    }

    public void start() throws Exception {
        CURRENT_USER.set(this);
        fixes.add(CURRENT_USER::remove);

        Hook hook = new Hook();
        Runtime.getRuntime().addShutdownHook(hook);
        fixes.add(() -> Runtime.getRuntime().removeShutdownHook(hook));

        ObjectName name = new ObjectName("shop:type=Counter");
        ManagementFactory.getPlatformMBeanServer().registerMBean(new Counter(), name);
        fixes.add(() -> ManagementFactory.getPlatformMBeanServer().unregisterMBean(name));

        Security.addProvider(new Ciphers("shop"));
        fixes.add(() -> Security.removeProvider("shop"));

        Timer timer = new Timer("shop-timer");
        CompletableFuture<Thread> timerThread = new CompletableFuture<>();
        timer.schedule(new TimerTask() { public void run() { timerThread.complete(Thread.currentThread()); } }, 0, 3_600_000);
        timerThread.get();
        fixes.add(() -> { timer.cancel(); timerThread.get().join(); });

        ScheduledExecutorService executor = Executors.newScheduledThreadPool(1);
        Thread worker = executor.submit(Thread::currentThread).get();
        executor.schedule(() -> {}, 1, TimeUnit.DAYS);
        fixes.add(() -> { executor.shutdownNow(); worker.join(); });

        Thread poller = new Thread(Holders::idle, "shop-poller");
        poller.start();
        fixes.add(() -> { poller.interrupt(); poller.join(); });

        Handler audit = new Audit();
        Logger.getGlobal().addHandler(audit);
        fixes.add(() -> Logger.getGlobal().removeHandler(audit));

        fixes.add(Holders.<Cleaner>shared("cleaner").register(shared("cleaner"), hook::getName)::clean);

        Map<Object, Object> byClass = shared("byClass");
        byClass.put(Counter.class, new Counter());
        fixes.add(byClass::clear);

        List<Object> errors = shared("errors");
        errors.add(new IllegalStateException("secret-value"));
        fixes.add(errors::clear);

        Thread pooled = shared("pooled");
        pooled.setContextClassLoader(Holders.class.getClassLoader());
        fixes.add(() -> pooled.setContextClassLoader(null));

        System.getProperties().put("shop.listener", this);
        fixes.add(() -> System.getProperties().remove("shop.listener"));
    }

    public void stop() throws Exception {
        if (Boolean.getBoolean("fixed")) for (AutoCloseable fix : fixes) fix.close();
    }
}
