import rapidan.Collector;
import rapidan.Collector.Point;
import rapidan.Recording;

/**
 * Five named objects go through one cycle; run it with -XX:Record=objects.html, and step through the page.
 *
 * <p>The program holds the collector twice. During marking it overwrites a reference, and during evacuation it loads
 * one, so that the recording shows both barriers at work.
 */
public class WatchedObjects {
    static class Node {
        Node left, right;
    }

    /** A frame that held the nodes would be a root of each, so only this field leads to them. */
    static Node root;

    /** A region is evacuated only if it has garbage in it. */
    static void litter() {
        byte[][] garbage = new byte[300][];
        for (int i = 0; i < garbage.length; i++) garbage[i] = new byte[1000];
    }

    static void build() {
        Recording.watch("statics", WatchedObjects.class);
        litter();
        root = Recording.watch("A", new Node());
        root.left = Recording.watch("B", new Node());
        root.left.left = Recording.watch("C", new Node());
        root.right = Recording.watch("D", new Node());
        root.right = null;
        litter();
    }

    static void moveC() {
        root.right = Recording.watch("E", new Node());
        root.right.left = root.left.left;
        root.left.left = null;
    }

    static void tell(String text) {
        Recording.note(text);
        System.out.println(text);
    }

    public static void main(String[] args) {
        build();
        tell("A static field leads to A, B and C. Nothing leads to D.");

        Collector.runUntil(Point.AFTER_MARK_ROOTS);
        moveC();
        tell("The program has moved C from B to the new E, which is never scanned. Only the marking buffer saves C.");

        Collector.runUntil(Point.BEFORE_EVACUATION);
        tell("Marking is over. Before the collector copies anything more, the program will load root.left.");
        boolean foundB = root.left != null;
        tell("The load barrier has copied A and B, and healed the two slots that were read. Found B: " + foundB);

        Collector.runUntil(Point.BEFORE_UPDATING);
        tell("The collector has copied C, but E still points at the original.");

        Collector.finishCycle();
        tell("The cycle is over, and C is still there: " + (root.right.left != null));
    }
}
