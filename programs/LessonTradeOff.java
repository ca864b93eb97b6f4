import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Random;

/**
 * Lesson 12: one server, run stop-the-world, concurrently and with generations.
 *
 * <p>It starts a VM for each run, and draws throughput against latency in trade-off.svg.
 */
public class LessonTradeOff {
    static final int RUNS = 3, SESSIONS = 1_000_000, REQUESTS = 400_000;
    static final String[][] WAYS = {
        {"stop-the-world", "-XX:-UseConcurrentCycles", "#b84a00"},
        {"concurrent", "-XX:-UseYoungGeneration", "#0072b2"},
        {"with generations", "-XX:+UseYoungGeneration", "#00805d"},
    };

    record Link(long value, Link next) {}

    record Result(String[] way, double perMilli, double slowestMillis) {}

    /** Much stays alive for long, and each request makes garbage. */
    public static class Server {
        static volatile Link answer;

        public static void main(String[] args) {
            Link[] sessions = new Link[SESSIONS];
            for (int i = 0; i < SESSIONS; i++) sessions[i] = new Link(i, new Link(i, null));
            Random random = new Random(1);
            System.gc();
            long start = System.nanoTime(), last = start, slowest = 0;
            for (int request = 0; request < REQUESTS; request++) {
                Link list = sessions[random.nextInt(SESSIONS)];
                for (int i = 0; i < 100; i++) list = new Link(i, list);
                answer = list;
                long now = System.nanoTime();
                slowest = Math.max(slowest, now - last);
                last = now;
            }
            System.out.println(REQUESTS * 1e6 / (last - start) + " " + slowest / 1e6);
        }
    }

    static Result run(String[] way) throws IOException, InterruptedException {
        String java = System.getProperty("java.home") + "/bin/java", classes = System.getProperty("java.class.path");
        Process vm = new ProcessBuilder(java, "-Xms160m", "-Xmx160m", way[1], "-cp", classes, Server.class.getName())
                .redirectErrorStream(true).start();
        String said = new String(vm.getInputStream().readAllBytes());
        if (vm.waitFor() != 0) throw new IOException("The server has failed: " + said);
        return new Result(way, Double.parseDouble(said.split(" ")[0]), Double.parseDouble(said.split(" ")[1]));
    }

    /** Latency is on a scale of powers of ten, from 0.1 ms to a second. */
    static String draw(List<Result> results) {
        double most = 400 * Math.ceil(results.stream().mapToDouble(Result::perMilli).max().orElseThrow() / 400);
        StringBuilder parts = new StringBuilder();
        for (int step = 0; step <= 4; step++) {
            int x = 80 + 130 * step, y = 340 - 75 * step;
            parts.append(format("<path d='M%d 40V340M80 %dH600' stroke='#ddd'/>", x, y));
            parts.append(format("<text x='%d' y='360' text-anchor='middle'>%s</text>", x, List.of("0.1", "1", "10", "100", "1000").get(step)));
            parts.append(format("<text x='72' y='%d' text-anchor='end'>%.0f</text>%n", y + 5, most * step / 4));
        }
        for (Result result : results) {
            double x = 80 + 130 * Math.max(Math.log10(result.slowestMillis * 10), 0), y = 340 - 300 * result.perMilli / most;
            parts.append(format("<circle cx='%.0f' cy='%.0f' r='6' fill='%s'/>%n", x, y, result.way[2]));
        }
        for (int i = 0; i < WAYS.length; i++)
            parts.append(format("<text x='475' y='%d' fill='%s'>%s</text>%n", 62 + 20 * i, WAYS[i][2], WAYS[i][0]));
        return format("""
                <svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 680 400' font-family='sans-serif' font-size='15'>
                <rect width='680' height='400' fill='white'/>
                <text x='20' y='24'>Requests in a millisecond</text>
                <text x='340' y='388' text-anchor='middle'>The slowest request, in milliseconds</text>
                %s</svg>
                """, parts);
    }

    static String format(String form, Object... values) {
        return String.format(Locale.ROOT, form, values);
    }

    public static void main(String[] args) throws IOException, InterruptedException {
        List<Result> results = new ArrayList<>();
        for (int turn = 0; turn < RUNS * WAYS.length; turn++) {
            Result result = run(WAYS[turn % WAYS.length]);
            System.out.println(format("%-17s %5.0f requests a ms, the slowest %5.1f ms", result.way[0], result.perMilli, result.slowestMillis));
            results.add(result);
        }
        Files.writeString(Path.of("trade-off.svg"), draw(results));
        System.out.println("Wrote trade-off.svg");
    }
}
