// jars: /usr/share/java/js.jar
import java.lang.ref.WeakReference;
import org.mozilla.javascript.*;

/** Rhino compiles each script to a class in a loader of its own; the dropped ones must go. */
public class Rhino {
    static final String SCRIPT = """
            function collatz(n) { var steps = 0; while (n > 1) { n = n % 2 ? 3 * n + 1 : n / 2; steps++; } return steps; }
            var longest = {start: 0, steps: 0};
            for (var start = 1; start < LIMIT; start++) if (collatz(start) > longest.steps) longest = {start: start, steps: collatz(start)};
            try { null.x; } catch (e) { longest.error = e.name; }
            longest.words = String(new java.util.TreeSet(java.util.List.of('b', 'a'))).replace(/\\W+/g, '-');
            JSON.stringify(longest);
            """;

    static WeakReference<ClassLoader> evaluate(int limit) {
        try (Context context = Context.enter()) {
            context.setOptimizationLevel(9);
            Script script = context.compileString(SCRIPT.replace("LIMIT", Integer.toString(limit)), "script", 1, null);
            System.out.println(script.exec(context, context.initStandardObjects()));
            return new WeakReference<>(script.getClass().getClassLoader());
        }
    }

    public static void main(String[] args) throws Exception {
        WeakReference<ClassLoader> first = evaluate(10);
        for (int limit = 100; limit <= 1500; limit += 100) evaluate(limit);
        System.out.println("the first script is unloaded: " + Collect.dies(first));
    }
}
