import java.io.*;
import java.lang.invoke.*;
import java.lang.management.ManagementFactory;
import java.lang.module.ModuleFinder;
import java.net.*;
import java.nio.file.*;
import java.util.*;
import java.util.function.Supplier;
import javax.management.ObjectName;
import javax.tools.ToolProvider;

/** Does each of the things that its arguments name. */
public class Gated {
    static final List<Object> KEPT = new ArrayList<>();
    static final Map<String, Object> BY_NAME = new HashMap<>();
    static final MethodHandle SHARED = MethodHandles.identity(Object.class);
    static final ThreadLocal<Object> ONE = new ThreadLocal<>(), OTHER = new ThreadLocal<>();
    static Object a, b, c, d, e, f, g, h, i, j;

    public static class Plugin {}

    record Handle(ClassLoader loader) {}

    static class Own extends ClassLoader {
        Own(String name) { super(name, null); }

        Class<?> plugin() throws IOException {
            try (InputStream in = Gated.class.getResourceAsStream("Gated$Plugin.class")) {
                byte[] bytes = in.readAllBytes();
                return defineClass(null, bytes, 0, bytes.length);
            }
        }
    }

    static ClassLoader closed() throws IOException {
        try (URLClassLoader loader = new URLClassLoader("plugin", new URL[] {new URL("http://me:secret@localhost/p.jar")}, null)) {
            return loader;
        }
    }

    static URLClassLoader tenant(String lastJar) throws Exception {
        URL classes = Gated.class.getProtectionDomain().getCodeSource().getLocation();
        var loader = new URLClassLoader(new URL[] {classes, new URL("file:library.jar"), new URL("file:" + lastJar)}, null);
        KEPT.add(loader.loadClass("Gated$Plugin"));
        return loader;
    }

    static class Server implements Runnable {
        Object handler;

        public void run() {}
    }

    /** Each looks like a well-known cause, and is none. */
    static void lookAlikes(ClassLoader loader) {
        var server = new Server();
        server.handler = loader;
        new Timer(true).schedule(new TimerTask() { public void run() { server.run(); } }, 3_600_000);
        var settings = new java.beans.PropertyChangeSupport("host");
        settings.addPropertyChangeListener(event -> loader.getName());
        var pool = new java.util.concurrent.ScheduledThreadPoolExecutor(1, task -> new Thread(loader.getName()));
        pool.shutdown();
        KEPT.addAll(List.of(settings, pool));
    }

    static ModuleLayer layer() throws IOException {
        Files.writeString(Path.of("module-info.java"), "module shop {}");
        ToolProvider.getSystemJavaCompiler().run(null, null, null, "-d", "shop", "module-info.java");
        var resolved = ModuleLayer.boot().configuration().resolve(ModuleFinder.of(Path.of("shop")), ModuleFinder.of(), Set.of("shop"));
        return ModuleLayer.boot().defineModulesWithOneLoader(resolved, null);
    }

    static void fillMetadata() throws Throwable {
        MethodHandles.Lookup lookup = MethodHandles.lookup();
        MethodHandle target = lookup.findConstructor(Plugin.class, MethodType.methodType(void.class));
        MethodType gives = MethodType.methodType(Object.class);
        while (true) LambdaMetafactory.metafactory(lookup, "get", MethodType.methodType(Supplier.class), gives, target, gives);
    }

    public static void main(String[] args) throws Throwable {
        for (String deed : args) {
            switch (deed) {
                case "own" -> KEPT.add(new Own("own").plugin());
                case "dropped" -> new Own("dropped").plugin();
                case "closes" -> closed();
                case "layer" -> KEPT.add(layer());
                case "jmx" -> ManagementFactory.getPlatformMBeanServer().getAttribute(new ObjectName("java.lang:type=Runtime"), "Uptime");
                case "ten" -> a = b = c = d = e = f = g = h = i = j = closed();
                case "handle" -> {
                    KEPT.add(new Handle(closed()));
                    BY_NAME.put("shop", KEPT.get(0));
                }
                case "long-key" -> BY_NAME.put("k".repeat(100) + "secret", List.of("secret", closed()));
                case "jar-url" -> {
                    try (var loader = new URLClassLoader(new URL[] {new URL("jar:http://me:secret@localhost/p.jar!/")}, null)) {
                        a = Map.of("shop", loader);
                    }
                }
                case "thread-locals" -> {
                    ClassLoader loader = closed();
                    ONE.set(List.of(loader));
                    OTHER.set(List.of(loader));
                }
                case "tenants" -> List.of(tenant("a.jar"), tenant("b.jar"));
                case "probe" -> tenant("a.jar").close();
                case "grandchild" -> a = new URLClassLoader(new URL[0], new URLClassLoader(new URL[0], closed()));
                case "look-alikes" -> lookAlikes(closed());
                case "as-type" -> SHARED.asType(MethodType.methodType(Object.class, new Own("own").plugin()));
                case "lambdas" -> fillMetadata();
                default -> {
                    System.out.println("ready");
                    System.in.read();
                }
            }
        }
    }
}
