// flags: -Xmx96m
import java.util.*;

/** Graphs stay whole while they are rewired, cloned and copied across collections (hazards 1, 5, 9). */
public class Graphs {
    static class Node implements Cloneable {
        final int id;
        Node left, right;
        Node[] others = new Node[2];

        Node(int id) { this.id = id; }
        Node copy() throws CloneNotSupportedException { return (Node) clone(); }
    }

    record Link(int value, Link next) {}

    static long rewire(int seed) throws Exception {
        Random random = new Random(seed);
        Node[] nodes = new Node[2_000];
        Arrays.setAll(nodes, Node::new);
        for (int step = 0; step < 150_000; step++) {
            int at = random.nextInt(nodes.length - 8);
            Node node = nodes[at], other = nodes[random.nextInt(nodes.length)];
            switch (step % 6) {
                case 0 -> { node.left = other.right; other.right = null; }
                case 1 -> node.right = new Node(step);
                case 2 -> nodes[at] = node.copy();
                case 3 -> node.others = other.others.clone();
                case 4 -> System.arraycopy(nodes, random.nextInt(nodes.length - 8), node.others, 0, 2);
                default -> { nodes[at] = other.left == null ? new Node(-step) : other.left; other.left = node; }
            }
            if (step % 50_000 == 0) System.gc();
        }
        long sum = 0;
        Set<Node> seen = Collections.newSetFromMap(new IdentityHashMap<>());
        for (List<Node> open = new ArrayList<>(List.of(nodes)); !open.isEmpty(); ) {
            Node node = open.remove(open.size() - 1);
            if (node == null || !seen.add(node)) continue;
            sum = sum * 31 + node.id;
            Collections.addAll(open, node.left, node.right, node.others[0], node.others[1]);
        }
        return sum;
    }

    public static void main(String[] args) throws Exception {
        long[] sums = new long[2];
        Threads.together(sums.length, index -> sums[index] = rewire(index));
        System.out.println(Arrays.toString(sums));

        Link list = null;
        Link[] large = new Link[1_000_000];
        for (int i = 0; i < 300_000; i++) large[i * 3] = list = new Link(i, list);
        System.gc();
        System.arraycopy(large, 0, large, 1, large.length - 1);
        large = large.clone();
        System.gc();
        int agreeing = 0;
        for (; list != null; list = list.next) agreeing += large[list.value * 3 + 1] == list ? 1 : 0;
        System.out.println(agreeing);

        long dirty = 0;
        for (int i = 0; i < 100; i++) {
            long[] fresh = new long[1 << i % 20];
            dirty += fresh[0] | fresh[fresh.length / 2] | fresh[fresh.length - 1];
            Arrays.fill(fresh, -1);
        }
        System.out.println("reused memory is zero: " + (dirty == 0));
    }
}
