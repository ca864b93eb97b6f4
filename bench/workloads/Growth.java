import java.io.IOException;
import java.io.InputStream;
import java.lang.invoke.MethodHandles;
import java.lang.management.CompilationMXBean;
import java.lang.management.ManagementFactory;
import java.lang.ref.WeakReference;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;

/** Growth KIND AMOUNT makes so many of one thing, collects while they live, drops them, and collects again. */
public class Growth {
    public static class Base {
        public int step(int x) {
            return x + 1;
        }
    }

    /** Copied with other digits in its name. Its compiled code assumes that no class overrides step(). */
    public static class Copy0000000 extends Base implements Runnable {
        static Base base = new Base();
        static int total;

        @Override
        public void run() {
            total = base.step(total);
        }
    }

    static final String TEMPLATE_NAME = "Growth$Copy0000000";
    static final int CALLS_UNTIL_HOT = 400;
    static final List<Object> kept = new ArrayList<>();
    static String template;

    static String nameOf(int number) {
        return "Growth$Copy" + String.valueOf(10_000_000 + number).substring(1);
    }

    static byte[] bytesOf(String name) {
        return template.replace(TEMPLATE_NAME, name).getBytes(StandardCharsets.ISO_8859_1);
    }

    static final class Definer extends ClassLoader {
        Class<?> define(String name) {
            byte[] bytes = bytesOf(name);
            return defineClass(name, bytes, 0, bytes.length);
        }
    }

    /** Gets each copy from a new loader, which only a dependency then keeps alive. */
    static final class Borrower extends ClassLoader {
        @Override
        protected Class<?> loadClass(String name, boolean resolve) {
            return new Definer().define(name);
        }
    }

    static native void makeReferences(int count);

    static native void deleteReferences();

    /** Has the copies ask for the compiler all at once, and waits until it is idle. */
    static void compileCopies(Definer loader, int count) throws Exception {
        Runnable[] copies = new Runnable[count];
        for (int i = 0; i < count; i++) {
            copies[i] = (Runnable) loader.define(nameOf(i)).getConstructor().newInstance();
        }
        for (Runnable copy : copies) {
            for (int call = 0; call < CALLS_UNTIL_HOT; call++) copy.run();
        }
        CompilationMXBean compiler = ManagementFactory.getCompilationMXBean();
        for (long seen = -1; seen != (seen = compiler.getTotalCompilationTime()); ) Thread.sleep(100);
    }

    static void waitOnOwnMonitors(int count) throws InterruptedException {
        CountDownLatch started = new CountDownLatch(count);
        Runnable waiter = () -> {
            Object monitor = new Object();
            synchronized (monitor) {
                started.countDown();
                try {
                    for (; ; ) monitor.wait();
                } catch (InterruptedException end) {
                    return;
                }
            }
        };
        Thread[] threads = new Thread[count];
        for (int i = 0; i < count; i++) (threads[i] = new Thread(waiter)).start();
        started.await();
        System.gc();
        for (Thread thread : threads) kept.add(thread.getStackTrace());
        for (Thread thread : threads) thread.interrupt();
        for (Thread thread : threads) thread.join();
    }

    static void lockNested(int count) {
        Object lock = new Object();
        kept.add(lock);
        synchronized (lock) {
            if (count > 0) lockNested(count - 1);
            else System.gc();
        }
    }

    static void make(String kind, int amount) throws Exception {
        Definer loader = new Definer();
        ClassLoader borrower = new Borrower();
        kept.addAll(List.of(loader, borrower));
        switch (kind) {
            case "nmethods" -> compileCopies(loader, amount);
            case "assumptions" -> {
                compileCopies(loader, Math.min(amount, 1));
                for (int i = 0; i < amount; i++) kept.add(compiledHiddenCaller());
                for (int i = 0; i < amount; i++) loader.define(nameOf(i + 1));
            }
            case "threads" -> waitOnOwnMonitors(amount);
            case "locks" -> lockNested(amount);
            case "jni" -> makeReferences(amount);
            default -> {
                for (int i = 0; i < amount; i++) kept.add(makeOne(kind, i, loader, borrower));
            }
        }
    }

    /** The same as a copy, but no subclass: too many of those, and the compiler would assume nothing. */
    public static class Caller implements Runnable {
        static Base base = new Base();
        static int total;

        @Override
        public void run() {
            total = base.step(total);
        }
    }

    static byte[] callerBytes;

    static Class<?> hiddenCaller() throws IllegalAccessException {
        return MethodHandles.lookup().defineHiddenClass(callerBytes, true).lookupClass();
    }

    static Runnable compiledHiddenCaller() throws ReflectiveOperationException {
        Runnable caller = (Runnable) hiddenCaller().getConstructor().newInstance();
        for (int call = 0; call < CALLS_UNTIL_HOT; call++) caller.run();
        return caller;
    }

    static Object makeOne(String kind, int number, Definer loader, ClassLoader borrower) throws Exception {
        return switch (kind) {
            case "heap" -> Trees.Node.of(9);
            case "classes" -> loader.define(nameOf(number));
            case "loaders" -> new Definer().define(TEMPLATE_NAME);
            case "hidden" -> hiddenCaller();
            case "dependencies" -> Class.forName(nameOf(number), false, borrower).getName();
            case "strings" -> String.valueOf(number).intern();
            case "weak" -> new WeakReference<>(kept.get(number / 2));
            default -> throw new IllegalArgumentException("there is no kind " + kind);
        };
    }

    static byte[] read(String name) throws IOException {
        try (InputStream in = Growth.class.getResourceAsStream(name + ".class")) {
            return in.readAllBytes();
        }
    }

    public static void main(String[] args) throws Exception {
        template = new String(read(TEMPLATE_NAME), StandardCharsets.ISO_8859_1);
        callerBytes = read("Growth$Caller");
        System.load(System.getProperty("java.class.path") + "/libgrowth.so");
        make(args[0], Integer.parseInt(args[1]));
        System.gc();
        System.out.println("check " + kept.size());
        kept.clear();
        deleteReferences();
        System.gc();
    }
}
