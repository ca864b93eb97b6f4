// flags: -Xmx32m
import java.util.BitSet;
import java.util.Random;

/**
 * Rotates a search tree without rest while the collector marks it, then checks every node.
 *
 * <p>A rotation moves the only pointer to a subtree from one node to another. If the marker has passed the second and
 * not yet reached the first, only the write barrier keeps the subtree from being freed.
 */
public class MutatingGraph {
    static final int KEYS = 20_000;

    /** A node of a treap: a search tree by key and a heap by a random priority, which keeps it shallow. */
    static final class Node {
        final int key, priority;
        final int[] payload = new int[64];
        Node left, right;

        Node(int key, int priority) {
            this.key = key;
            this.priority = priority;
            payload[key % payload.length] = key;
        }
    }

    static Node insert(Node root, Node node) {
        if (root == null) return node;
        if (node.key < root.key) {
            root.left = insert(root.left, node);
            return root.left.priority > root.priority ? rotateRight(root) : root;
        }
        root.right = insert(root.right, node);
        return root.right.priority > root.priority ? rotateLeft(root) : root;
    }

    static Node remove(Node root, int key) {
        if (key == root.key) {
            if (root.left == null) return root.right;
            if (root.right == null) return root.left;
            root = root.left.priority > root.right.priority ? rotateRight(root) : rotateLeft(root);
        }
        if (key < root.key) root.left = remove(root.left, key);
        else root.right = remove(root.right, key);
        return root;
    }

    static Node rotateRight(Node root) {
        Node top = root.left;
        root.left = top.right;
        top.right = root;
        return top;
    }

    static Node rotateLeft(Node root) {
        Node top = root.right;
        root.right = top.left;
        top.left = root;
        return top;
    }

    static void collectKeys(Node node, BitSet keys) {
        if (node == null) return;
        if (node.payload[node.key % node.payload.length] != node.key) throw new AssertionError("damaged: " + node.key);
        keys.set(node.key);
        collectKeys(node.left, keys);
        collectKeys(node.right, keys);
    }

    public static void main(String[] args) {
        Random random = new Random(1);
        BitSet expected = new BitSet();
        Node root = null;
        for (int round = 1; round <= 4; round++) {
            for (int step = 0; step < 75_000; step++) {
                int key = random.nextInt(KEYS);
                root = expected.get(key) ? remove(root, key) : insert(root, new Node(key, random.nextInt()));
                expected.flip(key);
            }
            BitSet found = new BitSet();
            collectKeys(root, found);
            System.out.println("Round " + round + ": " + found.cardinality() + " nodes, all as expected: " + found.equals(expected));
        }
    }
}
