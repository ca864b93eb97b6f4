import java.io.IOException;
import java.net.URI;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.stream.Stream;

/** The boot loader has no lock for each name, so threads that want one class each define it. All must get the same. */
public class BootRaces {
    static final int THREADS = 4;

    static List<String> classesIn(String folder) throws IOException {
        Path module = FileSystems.getFileSystem(URI.create("jrt:/")).getPath("/modules/java.base");
        try (Stream<Path> files = Files.list(module.resolve(folder))) {
            return files.map(file -> module.relativize(file).toString()).filter(name -> name.endsWith(".class"))
                    .map(name -> name.substring(0, name.length() - ".class".length()).replace('/', '.')).sorted().toList();
        }
    }

    public static void main(String[] arguments) throws Exception {
        // The VM itself knows some classes of the first two by name.
        for (String folder : List.of("java/lang/invoke", "java/lang/reflect", "java/util/concurrent")) {
            List<String> names = classesIn(folder);
            Class<?>[][] found = new Class<?>[THREADS][names.size()];
            AtomicIntegerArray arrivals = new AtomicIntegerArray(names.size());
            Threads.together(THREADS, thread -> {
                for (int i = 0; i < names.size(); i++) {
                    arrivals.incrementAndGet(i);
                    for (int spins = 0; spins < 2000 && arrivals.get(i) < 2; spins++) Thread.onSpinWait();
                    found[thread][i] = Class.forName(names.get(i), false, null);
                }
            });
            System.out.println(folder + ": " + names.size() + " classes, the same for all: " + Arrays.stream(found).allMatch(each -> Arrays.equals(each, found[0])));
        }
        System.out.println(StackWalker.getInstance().walk(frames -> frames.findFirst().orElseThrow().getMethodName()).toString());
    }
}
