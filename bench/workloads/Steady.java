import java.io.ByteArrayOutputStream;
import java.lang.reflect.Method;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.time.LocalDate;
import java.util.*;
import java.util.concurrent.*;
import java.util.regex.Pattern;
import java.util.stream.*;
import java.util.zip.CRC32C;
import javax.tools.ToolProvider;

/**
 * Steady KIND [SOURCE...]: does one job over and over, as a server does, and times the first round and the last ones.
 * H2, Rhino and Clojure must be on the class path for their kinds. `javac` compiles the sources.
 */
public class Steady {
    static final int ROUNDS = Integer.getInteger("rounds", 40);

    /** A ledger: transfers in transactions, and then a report. */
    static Object h2() throws Exception {
        try (Connection bank = DriverManager.getConnection("jdbc:h2:mem:")) {
            bank.createStatement().execute("""
                create table account(id int primary key, town int, balance bigint) as
                    select x, mod(x, 40), 0 from system_range(0, 2999);
                create table transfer(id identity primary key, payer int references account, note varchar)""");
            bank.setAutoCommit(false);
            PreparedStatement book = bank.prepareStatement("update account set balance = balance + ? where id = ?");
            PreparedStatement log = bank.prepareStatement("insert into transfer(payer, note) values(?, ?)");
            for (int i = 0; i < 6000; i++) {
                int payer = i * 7919 % 3000;
                execute(book, -i, payer);
                execute(book, i, i * 104729 % 3000);
                execute(log, payer, "invoice " + i);
                bank.commit();
            }
            ResultSet richest = bank.createStatement().executeQuery("""
                select town, sum(balance) total from account a join transfer on payer = a.id
                where note like '%7%' group by town order by total desc, town""");
            return richest.next() ? richest.getLong("total") : 0;
        }
    }

    static void execute(PreparedStatement statement, Object first, Object second) throws Exception {
        statement.setObject(1, first);
        statement.setObject(2, second);
        statement.execute();
    }

    static final String SHORTEST_PATHS = """
        var side = 110, cost = {}, frontier = [{x: 0, y: 0, far: 0}], total = 0;
        function toll(x, y) { return 1 + (x * 31 + y * 17) % 9; }
        while (frontier.length) {
            frontier.sort(function (one, other) { return other.far - one.far; });
            frontier.splice(-20).forEach(function (at) {
                [[0, 1], [1, 0], [0, -1], [-1, 0]].forEach(function (step) {
                    var x = at.x + step[0], y = at.y + step[1], name = x + ',' + y, far = at.far + toll(x, y);
                    if (x < 0 || y < 0 || x >= side || y >= side || cost[name] <= far) return;
                    frontier.push({x: x, y: y, far: cost[name] = far});
                });
            });
        }
        for (var name in cost) total += cost[name];
        String(total)""";

    static Callable<Object> rhino() throws Exception {
        Class<?> type = Class.forName("org.mozilla.javascript.Context");
        Object context = type.getMethod("enter").invoke(null);
        Object script = type.getMethod("compileString", String.class, String.class, int.class, Object.class)
                            .invoke(context, SHORTEST_PATHS, "paths", 1, null);
        Method exec = script.getClass().getMethod("exec", type, Class.forName("org.mozilla.javascript.Scriptable"));
        return () -> exec.invoke(script, context, type.getMethod("initStandardObjects").invoke(context)).toString();
    }

    static final String LIFE = """
        (let [around (fn [[x y]] (for [dx [-1 0 1] dy [-1 0 1] :when (not= 0 dx dy)] [(+ x dx) (+ y dy)]))
              step (fn [cells] (set (for [[at n] (frequencies (mapcat around cells))
                                          :when (or (= n 3) (and (= n 2) (cells at)))] at)))]
          (fn [] (count (nth (iterate step #{[1 0] [2 0] [0 1] [1 1] [1 2]}) 350))))""";

    static Callable<?> clojure() throws Exception {
        Object load = Class.forName("clojure.java.api.Clojure")
                          .getMethod("var", Object.class)
                          .invoke(null, "clojure.core/load-string");
        return (Callable<?>)Class.forName("clojure.lang.IFn").getMethod("invoke", Object.class).invoke(load, LIFE);
    }

    static Object javac(List<String> sources) throws Exception {
        List<String> arguments = new ArrayList<>(List.of("-proc:none", "-encoding", "UTF-8", "-d"));
        arguments.add(Files.createDirectories(Path.of("classes")).toString());
        arguments.addAll(sources);
        if (ToolProvider.getSystemJavaCompiler().run(null, null, null, arguments.toArray(String[] ::new)) != 0)
            throw new AssertionError("the sources do not compile");
        return sources.size();
    }

    /** Writes a table of bookings as text, and reads it back. */
    static Object text() {
        StringBuilder table = new StringBuilder();
        for (int i = 0; i < 25_000; i++)
            table.append("%s; guest-%04d ;%s;%d\n".formatted(LocalDate.ofEpochDay(19_000 + i % 700), i * 37 % 5000,
                                                             i % 3 == 0 ? "Z\u00fcrich" : "Leeds", i % 450));
        Pattern separator = Pattern.compile("\\s*;\\s*");
        Map<String, Long> takings = new TreeMap<>();
        new String(table.toString().getBytes(StandardCharsets.UTF_8), StandardCharsets.UTF_8)
            .lines()
            .map(separator::split)
            .forEach(cells
                     -> takings.merge(cells[2].toLowerCase(Locale.ROOT) + LocalDate.parse(cells[0]).getMonth(),
                                      Long.parseLong(cells[3]), Long::sum));
        return takings.toString();
    }

    record Reading(int sensor, double value) {}

    /** Batches of readings go through a pool of threads, and are summed for each sensor. */
    static Object tasks(ExecutorService pool) throws Exception {
        ConcurrentMap<Integer, Long> alarms = new ConcurrentHashMap<>();
        List<Callable<Object>> batches = new ArrayList<>();
        for (int batch = 0; batch < 300; batch++) {
            Random random = new Random(batch);
            batches.add(() -> {
                Stream.generate(() -> new Reading(random.nextInt(64), random.nextDouble()))
                    .limit(4000)
                    .filter(reading -> reading.value > 0.3)
                    .collect(Collectors.groupingBy(Reading::sensor, Collectors.counting()))
                    .forEach((sensor, count) -> alarms.merge(sensor, count, Long::sum));
                return null;
            });
        }
        for (Future<Object> done : pool.invokeAll(batches)) done.get();
        return new TreeMap<>(alarms).toString();
    }

    /** Heat spreads through a plate. */
    static Object numbers() {
        double[][] now = new double[400][400], next = new double[400][400];
        Arrays.fill(now[0], 100);
        Arrays.fill(next[0], 100);
        for (int step = 0; step < 400; step++) {
            for (int y = 1; y < 399; y++) {
                double[] above = now[y - 1], row = now[y], below = now[y + 1], result = next[y];
                for (int x = 1; x < 399; x++) result[x] = (above[x] + below[x] + row[x - 1] + row[x + 1]) * 0.25;
            }
            double[][] swapped = now;
            now = next;
            next = swapped;
        }
        return now[10][200];
    }

    /** Messages are encoded, checked, hashed and signed. */
    static Object bytes() throws Exception {
        ByteArrayOutputStream signatures = new ByteArrayOutputStream();
        BigInteger modulus = BigInteger.ONE.shiftLeft(1279).subtract(BigInteger.ONE);
        byte[] message = new byte[200_000];
        CRC32C check = new CRC32C();
        new Random(3).nextBytes(message);
        for (int i = 0; i < 100; i++) {
            message[i]++;
            byte[] encoded = Base64.getEncoder().encode(message);
            check.update(encoded);
            BigInteger hash = new BigInteger(1, MessageDigest.getInstance("SHA-256").digest(encoded));
            signatures.write(hash.modPow(hash, modulus).toByteArray());
        }
        return check.getValue() + Arrays.hashCode(signatures.toByteArray());
    }

    public static void main(String[] args) throws Exception {
        ExecutorService pool = Executors.newFixedThreadPool(4);
        Callable<?> job = switch (args[0]) {
            case "h2" -> Steady::h2;
            case "rhino" -> rhino();
            case "clojure" -> clojure();
            case "javac" -> () -> javac(List.of(args).subList(1, args.length));
            case "text" -> Steady::text;
            case "tasks" -> () -> tasks(pool);
            case "numbers" -> Steady::numbers;
            case "bytes" -> Steady::bytes;
            default -> throw new IllegalArgumentException("there is no kind '" + args[0] + "'");
        };
        long[] nanos = new long[ROUNDS];
        Set<Object> results = new HashSet<>();
        for (int round = 0; round < ROUNDS; round++) {
            long start = System.nanoTime();
            results.add(job.call());
            nanos[round] = System.nanoTime() - start;
        }
        pool.shutdown();
        if (results.size() != 1) throw new AssertionError("the rounds disagree: " + results);
        int lastQuarter = ROUNDS * 3 / 4;
        System.out.println("metric first_ms " + nanos[0] / 1e6);
        Arrays.sort(nanos, lastQuarter, ROUNDS);
        System.out.println("metric peak_ms " + nanos[(lastQuarter + ROUNDS) / 2] / 1e6);
        System.out.println("check " + results.hashCode());
    }
}
