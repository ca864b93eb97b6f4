import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.management.ManagementFactory;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;

/** Dumps a heap with a map of so many entries, of four objects each. With a second argument, the dump stays there. */
public class Dumping {
    static final Map<Integer, String> NAMES = new HashMap<>();
    static URLClassLoader leaked; // For rapidan --leaks to find.

    public static void main(String[] args) throws Exception {
        for (int i = args.length > 0 ? Integer.parseInt(args[0]) : 3_000_000; i > 0; i--) NAMES.put(i * 31, "name " + i);
        (leaked = new URLClassLoader(new URL[0])).close();
        Path file = Path.of(args.length > 1 ? args[1] : "heap.hprof");
        HotSpotDiagnosticMXBean bean = ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
        long start = System.nanoTime();
        bean.dumpHeap(file.toString(), true);
        System.out.println("metric dump_ms " + (System.nanoTime() - start) / 1e6);
        System.out.println("check " + NAMES.size());
        if (args.length < 2) Files.delete(file);
    }
}
