import java.util.Arrays;
import java.util.List;

/** Stack traces: lines, causes, hidden frames, inlined frames and the depth limit. */
public class Traces {
    static class Custom extends Exception {
        Custom(Throwable cause) { super("custom", cause); }
    }

    static class Resource implements AutoCloseable {
        Resource(boolean fail) { if (fail) throw new IllegalArgumentException("in a constructor"); }
        public void close() { throw new IllegalStateException("while closing"); }
    }

    static int inner(int divisor) { return 100 / divisor; }
    static int middle(int divisor) { return inner(divisor) + 1; }
    static int outer(int divisor) { return middle(divisor) + middle(divisor + 1); }
    static int depth(int levels) { return levels == 0 ? new Throwable().getStackTrace().length : depth(levels - 1); }

    static void wrap() throws Custom {
        try (Resource resource = new Resource(false)) {
            new Resource(true);
        } catch (RuntimeException e) {
            throw new Custom(e);
        }
    }

    static void print(Show.Action action) {
        try {
            action.run();
        } catch (Throwable thrown) {
            thrown.printStackTrace(System.out);
        }
    }

    public static void main(String[] args) {
        print(Traces::wrap);
        print(() -> List.of("x").forEach(Integer::parseInt));
        print(() -> new Object().wait());
        long sum = 0;
        for (int i = 1; i < 200_000; i++) sum += outer(i);
        System.out.println(sum);
        print(() -> outer(0));
        print(() -> outer(-1));
        System.out.println(depth(10) + " " + depth(2000));
        Throwable early = new Throwable();
        print(() -> { throw early.fillInStackTrace(); });
        System.out.println(Arrays.toString(Thread.currentThread().getStackTrace()));
        System.out.println(new Throwable(null, null, false, false) {}.getStackTrace().length);
    }
}
