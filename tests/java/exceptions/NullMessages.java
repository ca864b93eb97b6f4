/** A NullPointerException says what was null, and what could not be done with it. */
public class NullMessages {
    static class Node { Node next; long[] values; Node[][] grid = new Node[2][2]; Node find(String key, int[] at) { return null; } }

    static Node root;

    Node own;

    Object throughThis() { return own.next; }
    static Object throughParameter(long padding, String text) { return text.length(); }
    static Node nothing() { return null; }

    public static void main(String[] args) {
        Node node = new Node();
        int one = args.length + 1;
        Show.value("static", () -> root.next);
        Show.value("this", new NullMessages()::throughThis);
        Show.value("parameter", () -> throughParameter(0, null));
        Show.value("field chain", () -> node.next.next = node);
        Show.value("load", () -> node.values[0]);
        Show.value("store", () -> node.values[0] = 1);
        Show.value("length", () -> node.values.length);
        Show.value("element", () -> node.grid[one][0].find("a", null));
        Show.value("result", () -> node.find("a", null).next);
        Show.value("static result", () -> nothing().toString());
        Show.value("either", () -> (one > 0 ? root : node).next);
        Show.value("unboxing", () -> { Integer boxed = null; return boxed + 1; });
        Show.value("throw", () -> { RuntimeException none = null; throw none; });
        Show.value("monitor", () -> { synchronized (root) { return 0; } });
        Show.value("interface", () -> { Comparable<String> none = null; return none.compareTo(""); });
        Show.value("constant", () -> ((Node) null).next);
        Show.value("explicit", () -> { throw new NullPointerException(); });
        Show.effect("native", () -> System.arraycopy(null, 0, null, 0, 0));
    }
}
