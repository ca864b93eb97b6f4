import java.nio.file.*;
import java.util.spi.ToolProvider;

/** The JDK's own tools compile, pack and disassemble a program. */
public class Javac {
    static void tool(String name, String... arguments) {
        System.out.println(name + ": " + ToolProvider.findFirst(name).get().run(System.out, System.out, arguments));
    }

    public static void main(String[] args) throws Exception {
        Files.writeString(Path.of("Shapes.java"), """
                import java.util.*;
                sealed interface Shapes {
                    record Circle(double radius) implements Shapes {}
                    static Optional<String> widest(List<? extends Shapes> all) {
                        return all.stream().flatMap(shape -> shape instanceof Circle c ? java.util.stream.Stream.of(c) : null)
                                .max(Comparator.comparingDouble(Circle::radius)).map(circle -> "radius " + circle.radius());
                    }
                }
                """);
        Files.writeString(Path.of("Broken.java"), "class Broken { int size() { java.util.List raw = null; return raw; } }");
        tool("javac", "-d", "classes", "Shapes.java");
        tool("javac", "-Xlint:all", "Broken.java");
        tool("jar", "--create", "--file", "shapes.jar", "-C", "classes", ".");
        tool("javap", "-c", "-p", "-cp", "shapes.jar", "Shapes");
    }
}
