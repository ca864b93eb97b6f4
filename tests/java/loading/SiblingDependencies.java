// flags: --add-exports=java.base/jdk.internal.misc=ALL-UNNAMED
import java.lang.ref.WeakReference;
import java.util.function.IntSupplier;
import jdk.internal.misc.Unsafe;

/** Hazard 28: a loader that has resolved a sibling's class keeps the sibling, one way, and a cycle dies together. */
public class SiblingDependencies {
    public static class Client implements IntSupplier {
        public static int uses = 100;
        public int getAsInt() { return ++Library.uses; }
    }

    public static class Library implements IntSupplier {
        public static int uses;
        public int getAsInt() { return ++Client.uses; }
    }

    static final String CLIENT = "SiblingDependencies$Client", LIBRARY = "SiblingDependencies$Library";
    static IntSupplier client, library;
    static WeakReference<ClassLoader> clientLoader, libraryLoader;

    static void link(boolean bothWays) throws Exception {
        Isolated lender = new Isolated(LIBRARY), borrower = new Isolated(CLIENT).borrowing(LIBRARY, lender);
        client = borrower.make(CLIENT);
        library = lender.make(LIBRARY);
        client.getAsInt();
        if (bothWays) {
            lender.borrowing(CLIENT, borrower);
            library.getAsInt();
        }
        clientLoader = new WeakReference<>(borrower);
        libraryLoader = new WeakReference<>(lender);
    }

    static void linkToFormerParent() throws Exception {
        Isolated lender = new Isolated(LIBRARY), borrower = new Isolated(lender, CLIENT).borrowing(LIBRARY, lender);
        client = borrower.make(CLIENT);
        Unsafe unsafe = Unsafe.getUnsafe();
        unsafe.putReference(borrower, unsafe.objectFieldOffset(ClassLoader.class, "parent"), lender.getParent());
        client.getAsInt();
        libraryLoader = new WeakReference<>(lender);
    }

    public static void main(String[] args) throws Exception {
        link(false);
        library = null;
        System.out.println("the client keeps the library: " + Collect.survives(libraryLoader) + ", " + client.getAsInt());
        client = null;
        System.out.println("both go: " + Collect.dies(clientLoader) + " " + Collect.dies(libraryLoader));

        link(false);
        client = null;
        System.out.println("the library does not keep the client: " + Collect.dies(clientLoader) + " " + Collect.survives(libraryLoader));

        link(true);
        client = null;
        System.out.println("either keeps a cycle: " + Collect.survives(clientLoader) + ", " + library.getAsInt());
        library = null;
        System.out.println("the cycle goes: " + Collect.dies(clientLoader) + " " + Collect.dies(libraryLoader));

        linkToFormerParent();
        System.out.println("a former parent is kept as a sibling is: " + Collect.survives(libraryLoader) + ", " + client.getAsInt());
    }
}
