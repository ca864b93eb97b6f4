import java.io.IOException;
import java.io.InputStream;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.management.ManagementFactory;
import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.lang.reflect.Array;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.IntSupplier;
import java.util.stream.Collectors;

/**
 * Builds graphs of loaders, drops them bit by bit, and checks each collection against a model; see --help.
 *
 * <p>The model is reachability: a class is alive if it is pinned, or if a live class has it as its parent, as the
 * sibling that it links to, or as its host. Run it under -XX:+StressClassUnloading.
 */
public class UnloadingStress {
    static final String USAGE = """
            Usage: rapidan [-XX:+StressClassUnloading] --run UnloadingStress [OPTIONS]
              --seconds N   run for so long; otherwise
              --rounds N    build so many graphs on each thread (10)
              --threads N   (2)
              --seed N      or 'random' (1)
              --patience N  seconds for which a class may linger (20)
              --shape S     chain, tree, siblings, cycle, hidden or mixed (mixed)
              --pin P       what holds a class: instance, mirror, array, handle, exception, loader or mixed (mixed)""";

    enum Shape { CHAIN, TREE, SIBLINGS, CYCLE, HIDDEN }

    enum Pin { INSTANCE, MIRROR, ARRAY, HANDLE, EXCEPTION, LOADER }

    /** The template of every class in a graph. Digits replace AAAA with its own number and BBBB with its peer's. */
    public static class PartAAAA implements IntSupplier {
        static final int[] CALLS = new int[1]; // Compiled code embeds it.

        public static int count() {
            return ++CALLS[0];
        }

        public static Object lookup() {
            return MethodHandles.lookup();
        }

        public static Object failure() {
            return new Exception();
        }

        @Override
        public int getAsInt() {
            return count() * 31 + PartBBBB.count();
        }
    }

    /** Only gives the template a second name to refer to. */
    public static class PartBBBB extends PartAAAA {}

    /** One class of a graph, as the model knows it. It refers to the real one only weakly. */
    static class Part {
        final int number;
        Part parent, peer = this, host;
        WeakReference<Class<?>> type;
        Object pin;
        int calls;

        Part(int number) {
            this.number = number;
        }

        String name() {
            return "UnloadingStress$Part%04d".formatted(number);
        }

        byte[] bytes() {
            String own = "Part%04d".formatted(number), other = "Part%04d".formatted(peer.number);
            String patched = TEMPLATE.replace("PartAAAA", own).replace("PartBBBB", other);
            return patched.getBytes(StandardCharsets.ISO_8859_1);
        }
    }

    /** Knows its peer's class only weakly, so only the VM's dependency can keep that class alive. */
    static class PartLoader extends ClassLoader {
        String peerName;
        WeakReference<Class<?>> peer;

        PartLoader(int number, ClassLoader parent) {
            super("part-" + number, parent);
        }

        Class<?> define(String name, byte[] bytes) {
            return defineClass(name, bytes, 0, bytes.length);
        }

        @Override
        protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            return name.equals(peerName) ? peer.get() : super.loadClass(name, resolve);
        }
    }

    static class Round {
        static final int MAX_PARTS = 12, WARM_CALLS = 300;

        final Random random;
        final List<Part> parts = new ArrayList<>();

        Round(long seed) {
            random = new Random(seed);
        }

        <T> T oneOf(List<T> choices) {
            return choices.get(random.nextInt(choices.size()));
        }

        void plan(Shape shape) {
            int count = 2 + random.nextInt(MAX_PARTS - 1);
            for (int i = 0; i < count; i++) parts.add(new Part(i));
            for (Part part : parts) {
                Part earlier = part.number == 0 ? null : parts.get(random.nextInt(part.number));
                switch (shape) {
                    case CHAIN -> part.parent = earlier == null ? null : parts.get(part.number - 1);
                    case TREE -> part.parent = earlier;
                    case SIBLINGS -> part.peer = oneOf(parts);
                    case CYCLE -> part.peer = parts.get((part.number + 1) % count);
                    case HIDDEN -> part.host = earlier == null || earlier.host == null ? earlier : earlier.host;
                }
                if (part.parent != null || part.host != null) part.peer = part.parent != null ? part.parent : part.host;
            }
        }

        Class<?> define(Part part) throws ReflectiveOperationException {
            if (part.host != null) {
                var lookup = (MethodHandles.Lookup) part.host.type.get().getMethod("lookup").invoke(null);
                return lookup.defineHiddenClass(part.bytes(), true).lookupClass();
            }
            Class<?> parent = part.parent == null ? UnloadingStress.class : part.parent.type.get();
            return new PartLoader(part.number, parent.getClassLoader()).define(part.name(), part.bytes());
        }

        Object pin(Part part, Pin pin) throws ReflectiveOperationException {
            Class<?> type = part.type.get();
            boolean isHidden = part.host != null; // Neither its loader nor a stack trace holds a hidden class.
            return switch (pin) {
                case INSTANCE -> type.getConstructor().newInstance();
                case MIRROR -> type;
                case ARRAY -> Array.newInstance(type, 0);
                case HANDLE -> MethodHandles.lookup().findStatic(type, "count", MethodType.methodType(int.class));
                case EXCEPTION -> isHidden ? type : type.getMethod("failure").invoke(null);
                case LOADER -> isHidden ? type : type.getClassLoader();
            };
        }

        void build(List<Pin> pins) throws ReflectiveOperationException {
            List<Class<?>> scaffold = new ArrayList<>();
            for (Part part : parts) {
                scaffold.add(define(part));
                part.type = new WeakReference<>(scaffold.get(part.number));
            }
            for (Part part : parts) {
                if (part.host != null || part.parent != null || part.peer == part) continue;
                PartLoader loader = (PartLoader) part.type.get().getClassLoader();
                loader.peerName = part.peer.name();
                loader.peer = part.peer.type;
            }
            for (Part part : parts) call(part, random.nextInt(4) == 0 ? 10 * WARM_CALLS : WARM_CALLS);
            for (Part part : parts) part.pin = random.nextBoolean() ? pin(part, oneOf(pins)) : null;
            Reference.reachabilityFence(scaffold);
        }

        /** The counts show that neither class has lost its statics. */
        void call(Part part, int times) throws ReflectiveOperationException {
            IntSupplier instance = (IntSupplier) part.type.get().getConstructor().newInstance();
            for (int i = 0; i < times; i++) {
                int expected = ++part.calls * 31 + ++part.peer.calls, actual = instance.getAsInt();
                if (actual != expected) fail(part, "returned " + actual + " in place of " + expected);
            }
        }

        static void reach(Part part, BitSet alive) {
            if (part == null || alive.get(part.number)) return;
            alive.set(part.number);
            for (Part next : Arrays.asList(part.parent, part.peer, part.host)) reach(next, alive);
        }

        void collectAndCheck() throws ReflectiveOperationException {
            BitSet alive = new BitSet();
            for (Part part : parts) if (part.pin != null) reach(part, alive);
            long start = System.nanoTime();
            System.gc();
            for (Part part : parts) {
                while (!alive.get(part.number) && !part.type.refersTo(null)) {
                    if (System.nanoTime() - start > patienceNs) fail(part, "lingers, though nothing reaches it");
                    System.gc();
                }
            }
            for (Part part : parts) {
                if (alive.get(part.number) && part.type.refersTo(null)) fail(part, "died while it was reachable");
            }
            for (Part part : parts) if (alive.get(part.number)) call(part, WARM_CALLS);
        }

        void run(List<Shape> shapes, List<Pin> pins) throws ReflectiveOperationException {
            plan(oneOf(shapes));
            build(pins);
            collectAndCheck();
            while (parts.stream().anyMatch(part -> part.pin != null)) {
                for (Part part : parts) if (random.nextInt(3) > 0) part.pin = null;
                collectAndCheck();
            }
        }

        static void fail(Part part, String what) {
            throw new AssertionError(part.name() + " " + what);
        }
    }

    static final String TEMPLATE = readTemplate();
    static final Map<String, String> options = new LinkedHashMap<>();
    static final AtomicLong roundsDone = new AtomicLong(), classesDone = new AtomicLong(), mostRounds = new AtomicLong();
    /** A class may outlive its last pin for as long as a compiler is at work on it. */
    static long patienceNs;

    static final AtomicReference<String> failure = new AtomicReference<>();

    static String readTemplate() {
        try (InputStream file = UnloadingStress.class.getResourceAsStream("UnloadingStress$PartAAAA.class")) {
            return new String(file.readAllBytes(), StandardCharsets.ISO_8859_1);
        } catch (IOException e) {
            throw new IllegalStateException(e);
        }
    }

    static void refuse(String why) {
        System.err.println("UnloadingStress: " + why + "\n" + USAGE);
        System.exit(2);
    }

    static void parse(String[] args) {
        for (String option : List.of("rounds=10", "threads=2", "seed=1", "shape=mixed", "pin=mixed", "patience=20")) {
            options.put(option.split("=")[0], option.split("=")[1]);
        }
        options.put("seconds", "0");
        for (int i = 0; i < args.length; i++) {
            if (args[i].equals("--help")) {
                System.out.println(USAGE);
                System.exit(0);
            }
            String[] words = args[i].split("=", 2);
            String name = words[0].startsWith("--") ? words[0].substring(2) : "";
            if (!options.containsKey(name)) refuse("there is no option '" + words[0] + "'");
            if (words.length == 1 && i + 1 == args.length) refuse(words[0] + " needs a value");
            options.put(name, words.length == 2 ? words[1] : args[++i]);
        }
        options.replace("seed", "random", Integer.toString(new Random().nextInt(1_000_000)));
    }

    static long number(String name, long least, long most) {
        String value = options.get(name);
        if (!value.matches("\\d{1,18}") || Long.parseLong(value) < least || Long.parseLong(value) > most) {
            refuse("--%s takes a whole number from %d to %d, not '%s'".formatted(name, least, most, value));
        }
        return Long.parseLong(value);
    }

    static <E extends Enum<E>> List<E> choices(String name, E[] all) {
        String value = options.get(name).toUpperCase(Locale.ROOT);
        List<E> chosen = Arrays.stream(all).filter(each -> value.equals("MIXED") || value.equals(each.name())).toList();
        if (chosen.isEmpty()) refuse("there is no --" + name + " '" + options.get(name) + "'");
        return chosen;
    }

    /** Each round has a seed of its own, so a run repeats however the threads interleave. */
    static Thread startWorker(int index) {
        long seed = number("seed", 0, Long.MAX_VALUE), seconds = number("seconds", 0, 1_000_000_000);
        long rounds = seconds > 0 ? Long.MAX_VALUE : number("rounds", 1, Long.MAX_VALUE), start = System.nanoTime();
        List<Shape> shapes = choices("shape", Shape.values());
        List<Pin> pins = choices("pin", Pin.values());
        Thread worker = new Thread(() -> {
            Random seeds = new Random(seed * 1_000_003 + index);
            for (long count = 1; count <= rounds && failure.get() == null; count++) {
                mostRounds.accumulateAndGet(count, Math::max);
                Round round = new Round(seeds.nextLong());
                try {
                    round.run(shapes, pins);
                } catch (Throwable e) {
                    e.printStackTrace();
                    failure.compareAndSet(null, "thread " + index + ", round " + count + ": " + e);
                }
                roundsDone.incrementAndGet();
                classesDone.addAndGet(round.parts.size());
                if (seconds > 0 && System.nanoTime() - start > seconds * 1_000_000_000) break;
            }
        });
        worker.start();
        return worker;
    }

    static String commandThatRepeats() {
        List<String> words = new ArrayList<>(List.of("rapidan"));
        words.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
        String vmSeed = System.getProperty("rapidan.stress.seed");
        if (vmSeed != null && !words.contains("-XX:StressSeed=" + vmSeed)) words.add("-XX:StressSeed=" + vmSeed);
        words.addAll(List.of("--run", "UnloadingStress"));
        options.remove("seconds");
        options.put("rounds", mostRounds.toString());
        options.forEach((name, value) -> words.addAll(List.of("--" + name, value)));
        return words.stream()
                .map(word -> word.matches("[\\w+=:,./-]+") ? word : "'" + word.replace("'", "'\\''") + "'")
                .collect(Collectors.joining(" "));
    }

    public static void main(String[] args) throws InterruptedException {
        parse(args);
        patienceNs = number("patience", 0, 1_000_000) * 1_000_000_000;
        List<Thread> workers = new ArrayList<>();
        for (int i = 0; i < number("threads", 1, 10_000); i++) workers.add(startWorker(i));
        boolean onTerminal = System.console() != null;
        for (Thread worker : workers) {
            for (worker.join(200); worker.isAlive(); worker.join(200)) {
                if (onTerminal) System.err.print("\r" + roundsDone + " graphs, " + classesDone + " classes unloaded");
            }
        }
        if (onTerminal) System.err.print("\r\033[K");
        String verdict = "PASSED: %s classes in %s graphs; none died early and none lingered.";
        System.out.println(failure.get() == null ? verdict.formatted(classesDone, roundsDone) : "FAILED in " + failure);
        System.err.println("To repeat: " + commandThatRepeats());
        if (failure.get() != null) System.exit(1);
    }
}
