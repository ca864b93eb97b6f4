import java.util.HashMap;
import java.util.Map;

/** Leaves so many objects in a hash map, with one leaked loader among them, for -XX:LeakReport to search at exit. */
public class LeakSearch {
    record Value(Object next) {}

    static final Map<Integer, Object> kept = new HashMap<>();

    public static void main(String[] args) throws Exception {
        int entries = Integer.parseInt(args[0]) / 4; // A node, a key and two values.
        for (int i = 0; i < entries; i++) kept.put(i * 0x9e3779b1, new Value(new Value(null)));
        kept.put(1, PluginLoader.freshPlugin());
        System.out.println("check " + kept.size());
    }
}
