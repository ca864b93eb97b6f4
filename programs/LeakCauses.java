import java.beans.IntrospectionException;
import java.beans.Introspector;
import java.lang.ref.WeakReference;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.DriverPropertyInfo;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.WeakHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.LockSupport;
import java.util.logging.Filter;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import rapidan.lessons.PrivateLoader;

/**
 * Well-known ways to leak a class loader; add -XX:LeakReport=- to see each explained.
 *
 * <p>Each nested class is an application that makes one mistake as it starts. Name some to run only those.
 */
public class LeakCauses {
    /** What the host offers its applications. None of this is a leak until one of them uses it carelessly. */
    public static class Host {
        public static final ThreadLocal<Object> SESSION = new ThreadLocal<>();
        public static final Map<Object, Object> SETTINGS = new WeakHashMap<>();
        public static final Logger LOGGER = Logger.getLogger("host");
        public static final Runnable IDLE = Host::idle;
        public static final Thread WORKER = start(IDLE, "pool-worker");
        public static Throwable lastFailure;

        public static void idle() {
            while (true) LockSupport.park();
        }

        public static Thread start(Runnable task, String name) {
            Thread thread = new Thread(task, name);
            thread.setDaemon(true);
            thread.start();
            return thread;
        }
    }

    public static class ThreadLocalValue {
        public ThreadLocalValue() {
            Host.SESSION.set(this);
        }
    }

    public static class ContextClassLoader {
        public ContextClassLoader() {
            Host.WORKER.setContextClassLoader(getClass().getClassLoader());
        }
    }

    public static class RunningThread implements Runnable {
        final CountDownLatch started = new CountDownLatch(1);

        public RunningThread() throws InterruptedException {
            Host.start(this, "poller");
            started.await();
        }

        @Override
        public void run() {
            started.countDown();
            Host.idle();
        }
    }

    public static class ShutdownHook extends Thread {
        public ShutdownHook() {
            Runtime.getRuntime().addShutdownHook(this);
        }
    }

    public static class JdbcDriver implements Driver {
        public JdbcDriver() throws SQLException {
            DriverManager.registerDriver(this);
        }

        @Override public Connection connect(String url, Properties info) { return null; }
        @Override public boolean acceptsURL(String url) { return false; }
        @Override public DriverPropertyInfo[] getPropertyInfo(String url, Properties info) { return null; }
        @Override public int getMajorVersion() { return 1; }
        @Override public int getMinorVersion() { return 0; }
        @Override public boolean jdbcCompliant() { return false; }
        @Override public Logger getParentLogger() { return Host.LOGGER; }
    }

    public static class ClassValueOnJdkClass extends ClassValue<Object> {
        public ClassValueOnJdkClass() {
            get(String.class);
        }

        @Override
        protected Object computeValue(Class<?> type) {
            return this;
        }
    }

    public static class WeakMapValue {
        public WeakMapValue() {
            Host.SETTINGS.put(getClass().getClassLoader(), this);
        }
    }

    public static class Bean {
        public Bean() throws IntrospectionException {
            Introspector.getBeanInfo(getClass());
        }

        public int getSize() {
            return 0;
        }
    }

    public static class LogFilter implements Filter {
        public LogFilter() {
            Host.LOGGER.setFilter(this);
        }

        @Override
        public boolean isLoggable(LogRecord record) {
            return true;
        }
    }

    /** The thread runs none of the application's code, but remembers who created it. */
    public static class InheritedContext {
        public InheritedContext() {
            Host.start(Host.IDLE, "lazily-started");
        }
    }

    public static class CachedException {
        public CachedException() {
            Host.lastFailure = new IllegalStateException("not configured");
        }
    }

    static final String[] ALL = {
        "ThreadLocalValue", "ContextClassLoader", "RunningThread", "ShutdownHook", "JdbcDriver", "ClassValueOnJdkClass",
        "WeakMapValue", "Bean", "LogFilter", "InheritedContext", "CachedException",
    };

    static WeakReference<ClassLoader> deployAndUndeploy(String application) throws ReflectiveOperationException {
        PrivateLoader loader = new PrivateLoader(application, "LeakCauses$" + application);
        loader.newInstance();
        return new WeakReference<>(loader);
    }

    public static void main(String[] args) throws ReflectiveOperationException {
        Class.forName(Host.class.getName()); // Now, so that its worker is not created by an application.
        List<WeakReference<ClassLoader>> loaders = new ArrayList<>();
        for (String application : args.length > 0 ? args : ALL) loaders.add(deployAndUndeploy(application));
        for (String name : PrivateLoader.survivors(loaders)) System.out.println("Undeployed, yet alive: " + name);
    }
}
