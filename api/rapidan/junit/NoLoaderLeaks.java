package rapidan.junit;

import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ExtensionContext.Namespace;
import rapidan.Unloading;

/**
 * Fails a test that leaves a class loader of its own alive, with the paths that hold it.
 *
 * <pre>
 * &#64;ExtendWith(NoLoaderLeaks.class)
 * class PluginTest { ... }
 * </pre>
 *
 * <p>A test's loaders are those made from before its {@code @BeforeEach} methods until after its {@code @AfterEach}
 * methods, by any thread, so such tests must not run in parallel with others that make loaders. What only the fields of the
 * test instance hold is no leak, unless the program has kept that instance. On another VM it checks nothing, and says so in
 * a report entry.
 */
public final class NoLoaderLeaks implements BeforeEachCallback, AfterEachCallback {
    private static final Namespace OWN = Namespace.create(NoLoaderLeaks.class);
    private static final String MARK = "mark";

    /** For JUnit. */
    public NoLoaderLeaks() {}

    @Override
    public void beforeEach(ExtensionContext context) {
        if (Unloading.canFindLoaders()) {
            context.getStore(OWN).put(MARK, Unloading.mark());
        } else {
            context.publishReportEntry("NoLoaderLeaks", "Not checked: this VM is not rapidan.");
        }
    }

    /** The exception of a test that has failed may itself hold the loaders, so that test is left as it is. */
    @Override
    public void afterEach(ExtensionContext context) {
        Long mark = context.getStore(OWN).remove(MARK, Long.class);
        if (mark == null || context.getExecutionException().isPresent()) return;
        Unloading.assertUnloadedSince(mark, context.getRequiredTestInstances().getAllInstances().toArray());
    }
}
