import java.util.ArrayList;
import java.util.List;
import java.util.function.IntUnaryOperator;

/**
 * Forty explicit cycles over as much of one thing as is asked for: "heap" (thousands of objects),
 * "stack" (frames), "classes" or "nmethods". Read the pauses from -Xlog:safepoint.
 */
public class Scaling {
    static final List<Object> kept = new ArrayList<>();

    static int collectBelow(int frames) throws InterruptedException {
        if (frames > 0) return collectBelow(frames - 1) + 1;
        for (int cycle = 0; cycle < 40; cycle++) {
            Thread.sleep(5);
            System.gc();
        }
        return 0;
    }

    public static void main(String[] args) throws Exception {
        String kind = args[0];
        int amount = Integer.parseInt(args[1]);
        long check = 0;
        for (int i = 0; i < amount && !kind.equals("stack"); i++) {
            if (kind.equals("heap")) {
                kept.add(Trees.Node.of(9));
                continue;
            }
            IntUnaryOperator plugin = PluginLoader.freshPlugin();
            check += PluginLoader.call(plugin, kind.equals("nmethods") ? 20_000 : 1);
            kept.add(plugin);
        }
        check += collectBelow(kind.equals("stack") ? amount : 0);
        System.out.println("check " + (check + kept.size()));
    }
}
