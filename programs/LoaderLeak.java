import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import rapidan.lessons.PrivateLoader;

/**
 * The classic class loader leak, a listener that is never removed, and its cure.
 *
 * <p>One small object is enough: it leads to its class, the class to its loader, and the loader to every class that it
 * defined, with all of their statics.
 */
public class LoaderLeak {
    /** Belongs to the host, and outlives every application. */
    public static final List<Runnable> LISTENERS = new ArrayList<>();

    public static class Application implements Runnable {
        static final byte[] CACHE = new byte[1 << 20];

        public Application() {
            LISTENERS.add(this);
        }

        @Override
        public void run() {
            CACHE[0]++;
        }
    }

    static WeakReference<ClassLoader> deployAndUndeploy(String name, boolean tidy) throws ReflectiveOperationException {
        PrivateLoader loader = new PrivateLoader(name, "LoaderLeak$Application");
        Runnable application = loader.newInstance();
        LISTENERS.forEach(Runnable::run);
        if (tidy) LISTENERS.remove(application);
        return new WeakReference<>(loader);
    }

    public static void main(String[] args) throws ReflectiveOperationException {
        List<WeakReference<ClassLoader>> loaders = new ArrayList<>();
        for (int version = 1; version <= 3; version++) {
            loaders.add(deployAndUndeploy("tidy-" + version, true));
            loaders.add(deployAndUndeploy("careless-" + version, false));
        }
        System.out.println("Undeployed, yet alive: " + PrivateLoader.survivors(loaders));
        LISTENERS.clear();
        System.out.println("With their listeners removed: " + PrivateLoader.survivors(loaders));
    }
}
