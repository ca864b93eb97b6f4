import java.lang.ref.WeakReference;
import java.util.List;
import java.util.function.Supplier;
import rapidan.lessons.PrivateLoader;
import rapidan.lessons.SiblingLoader;

/**
 * One loader links to a class of its sibling, and the VM alone keeps the sibling alive.
 *
 * <p>No Java object leads from the client to the library. The VM records the link in the handles of the client's class
 * loader data; -Xlog:class+loader+data=trace shows it as "adding dependency".
 */
public class Dependency {
    public static class Library {
        private static int tickets;

        public static int nextTicket() {
            return ++tickets;
        }
    }

    public static class Client implements Supplier<String> {
        @Override
        public String get() {
            return "ticket " + Library.nextTicket();
        }
    }

    static ClassLoader library;
    static Supplier<String> client;

    static List<WeakReference<ClassLoader>> deploy() throws ReflectiveOperationException {
        library = new PrivateLoader("library", "Dependency$Library");
        PrivateLoader clientLoader = new SiblingLoader("client", "Dependency$Client", "Dependency$Library", library);
        client = clientLoader.newInstance();
        return List.of(new WeakReference<>(clientLoader), new WeakReference<>(library));
    }

    public static void main(String[] args) throws ReflectiveOperationException {
        List<WeakReference<ClassLoader>> loaders = deploy();
        System.out.println("The client's first call links it to the library: " + client.get());
        library = null;
        System.out.println("With the library dropped, alive: " + PrivateLoader.survivors(loaders));
        System.out.println("The library has kept its statics: " + client.get());
        client = null;
        System.out.println("With the client dropped too, alive: " + PrivateLoader.survivors(loaders));
    }
}
