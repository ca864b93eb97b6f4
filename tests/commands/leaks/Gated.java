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
