import org.osgi.framework.BundleActivator;
import org.osgi.framework.BundleContext;

public class Activator implements BundleActivator {
    private Holders holders;

    public void start(BundleContext context) throws Exception {
        if (context.getBundle().getSymbolicName().equals("shop")) (holders = new Holders()).start();
    }

    public void stop(BundleContext context) throws Exception {
        if (holders != null) holders.stop();
    }
}
