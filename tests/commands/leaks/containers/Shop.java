import jakarta.servlet.ServletContextEvent;
import jakarta.servlet.ServletContextListener;

public class Shop implements ServletContextListener {
    private final Holders holders = new Holders();

    @Override
    public void contextInitialized(ServletContextEvent event) {
        try {
            holders.start();
        } catch (Exception e) {
            throw new IllegalStateException(e);
        }
    }

    @Override
    public void contextDestroyed(ServletContextEvent event) {
        try {
            holders.stop();
        } catch (Exception e) {
            throw new IllegalStateException(e);
        }
    }
}
