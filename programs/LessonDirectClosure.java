import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import rapidan.Collector;
import rapidan.lessons.PrivateLoader;

/**
 * Lesson 7: the time to heal thousands of nmethods, the general way and the direct way.
 *
 * <p>The two ways take turns in one process, so that whatever else the machine does hits both alike.
 */
public class LessonDirectClosure {
    static final int NMETHODS = 4000, PAIRS = 101;

    /** The compiler puts these objects into the code of each copy of this class. */
    public static class Plugin implements Runnable {
        static final int[] A = {1}, B = {2}, C = {3}, D = {4};

        @Override
        public void run() {
            A[0] += B[0] + C[0] + D[0];
        }
    }

    static void show(String label, double[] values, String unit) {
        Arrays.sort(values);
        System.out.printf("%-9s median %.0f%s; the middle half from %.0f to %.0f%n", label, values[PAIRS / 2], unit,
                values[PAIRS / 4], values[PAIRS * 3 / 4]);
    }

    public static void main(String[] args) throws ReflectiveOperationException {
        List<Runnable> plugins = new ArrayList<>();
        while (plugins.size() < NMETHODS) {
            Runnable plugin = new PrivateLoader("plugin", "LessonDirectClosure$Plugin").newInstance();
            plugin.run();
            Collector.compile(plugin.getClass(), "run");
            plugins.add(plugin);
        }
        System.gc();
        double[] general = new double[PAIRS], direct = new double[PAIRS], gain = new double[PAIRS];
        for (int i = 0; i < PAIRS; i++) {
            general[i] = Collector.timeCodeRoots(false) / 1e3;
            direct[i] = Collector.timeCodeRoots(true) / 1e3;
            gain[i] = 100 * (1 - direct[i] / general[i]);
        }
        System.out.println(plugins.size() + " nmethods, in " + PAIRS + " pairs of cycles");
        show("general:", general, " us");
        show("direct:", direct, " us");
        show("gain:", gain, "%");
    }
}
