import java.io.InputStream;
import java.lang.ref.WeakReference;
import java.lang.reflect.Field;
import java.util.*;
import java.util.concurrent.atomic.AtomicReference;
import java.util.regex.*;
import rapidan.Unloading;

/**
 * For each seed: builds a random graph around a loader, makes the cuts of one report, and sees the loader go. Each node
 * has a class of its own, so that a cut can be found from the report's text alone.
 */
public class RandomHolders {
    static Object x, y, z;

    static class A { Object x, y, z; }
    static class B { Object x, y, z; }
    static class C { Object x, y, z; }
    static class D { Object x, y, z; }
    static class E { Object x, y, z; }
    static class F { Object x, y, z; }
    static class G { Object x, y, z; }
    static class H { Object x, y, z; }

    public static class Plugin { public Object next; }

    static class Own extends ClassLoader {
        Own() { super(null); }

        Object plugin() throws Exception {
            try (InputStream in = RandomHolders.class.getResourceAsStream("RandomHolders$Plugin.class")) {
                byte[] bytes = in.readAllBytes();
                return defineClass(null, bytes, 0, bytes.length).getConstructor().newInstance();
            }
        }
    }

    static final Pattern FIELD = Pattern.compile("field +(RandomHolders\\$?\\w?)\\.([xyz]) ");
    static final Map<String, WeakReference<Object>> NODES = new HashMap<>();

    static Object wrap(Random random, Object target) {
        return switch (random.nextInt(10)) {
            case 0 -> new HashMap<>(Map.of("key", target));
            case 1 -> new LinkedList<>(List.of(1, target));
            case 2 -> new Object[] {null, target};
            case 3 -> new AtomicReference<>(target);
            case 4 -> new WeakReference<>(target);
            default -> target;
        };
    }

    static void set(String className, String name, Object value) throws Exception {
        Field field = Class.forName(className).getDeclaredField(name);
        Object node = NODES.containsKey(className) ? NODES.get(className).get() : null;
        if (node != null || className.equals("RandomHolders")) field.set(node, value);
    }

    static WeakReference<ClassLoader> build(Random random) throws Exception {
        List<Object> nodes = List.of(new A(), new B(), new C(), new D(), new E(), new F(), new G(), new H());
        Own loader = new Own();
        Object plugin = loader.plugin();
        List<Object> own = List.of(loader, plugin, plugin.getClass());
        plugin.getClass().getField("next").set(plugin, nodes.get(0));
        List<String> holders = new ArrayList<>(List.of("RandomHolders"));
        for (Object node : nodes) {
            NODES.put(node.getClass().getName(), new WeakReference<>(node));
            holders.add(node.getClass().getName());
        }
        for (String holder : holders) {
            for (String name : List.of("x", "y", "z")) {
                List<Object> targets = random.nextInt(5) == 0 ? own : nodes;
                set(holder, name, random.nextInt(4) == 0 ? null : wrap(random, targets.get(random.nextInt(targets.size()))));
            }
        }
        return new WeakReference<>(loader);
    }

    /** A cut inside a container is made by dropping the container, which has no other edge. */
    static int cut(String report) throws Exception {
        int count = 0;
        Matcher last = null;
        for (String line : report.split("\n")) {
            Matcher field = FIELD.matcher(line);
            if (field.find()) last = field;
            if (!line.contains("CUT>")) continue;
            set(last.group(1), last.group(2), null);
            count++;
        }
        return count;
    }

    public static void main(String[] args) throws Exception {
        int cutCount = 0;
        for (int seed = 0; seed < 60; seed++) {
            WeakReference<ClassLoader> loader = build(new Random(seed));
            String report = Unloading.whyAlive(loader).orElse("");
            cutCount += cut(report);
            System.gc();
            if (loader.get() != null) throw new AssertionError("seed " + seed + ":\n" + report);
        }
        System.out.println(cutCount);
    }
}
