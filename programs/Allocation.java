// flags: -Xmx64m
/**
 * Allocates several heaps' worth of short-lived trees beside one that stays.
 *
 * <p>With -Xlog:gc, see each cycle start by itself, early enough that the program need not wait for memory.
 */
public class Allocation {
    record Tree(Tree left, Tree right) {
        static Tree of(int depth) {
            return depth == 0 ? new Tree(null, null) : new Tree(of(depth - 1), of(depth - 1));
        }

        int size() {
            return left == null ? 1 : 1 + left.size() + right.size();
        }
    }

    public static void main(String[] args) {
        int nodesPerRound = args.length > 0 ? Integer.parseInt(args[0]) : 2_000_000;
        Tree lasting = Tree.of(16);
        for (int depth = 4; depth <= 16; depth += 4) {
            int trees = 0;
            for (long nodes = 0; nodes < nodesPerRound; trees++) nodes += Tree.of(depth).size();
            System.out.println("Made and dropped " + trees + " trees of depth " + depth);
        }
        System.out.println("The lasting tree still has " + lasting.size() + " nodes");
    }
}
