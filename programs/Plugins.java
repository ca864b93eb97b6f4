import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import rapidan.lessons.PrivateLoader;

/**
 * Redeploys a plug-in again and again, each version in a loader of its own.
 *
 * <p>With -Xlog:class+unload, see the old versions go. The first argument is the number of deployments.
 */
public class Plugins {
    public static class Greeter implements UnaryOperator<String> {
        /** Each loader's copy of the class has its own statics, which die with it. */
        static final List<String> GREETED = new ArrayList<>();

        @Override
        public String apply(String name) {
            GREETED.add(name);
            return getClass().getClassLoader().getName() + " has greeted " + GREETED;
        }
    }

    static UnaryOperator<String> current;

    static WeakReference<ClassLoader> deploy(int version) throws ReflectiveOperationException {
        PrivateLoader loader = new PrivateLoader("v" + version, "Plugins$Greeter");
        current = loader.newInstance();
        return new WeakReference<>(loader);
    }

    public static void main(String[] args) throws ReflectiveOperationException {
        int deployments = args.length > 0 ? Integer.parseInt(args[0]) : 200;
        List<WeakReference<ClassLoader>> loaders = new ArrayList<>();
        for (int version = 1; version <= deployments; version++) {
            loaders.add(deploy(version));
            current.apply("Ada");
            if (version % 50 == 0 || version == deployments) {
                System.out.println(current.apply("Alan") + "; loaders alive: " + PrivateLoader.survivors(loaders));
            }
        }
    }
}
