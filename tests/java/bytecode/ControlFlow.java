/** Switches at their limits, labelled jumps, and finally blocks that change the way out. */
public class ControlFlow {
    enum Colour { RED, GREEN, BLUE }

    static int dense(int key) {
        int sum = 0;
        switch (key) {
            case -2: sum += 1;
            case -1: sum += 2; break;
            case 1: return 9;
            default: sum += 100;
            case 2: case 3: sum += 5;
        }
        return sum;
    }

    static int sparse(int key) {
        return switch (key) { case Integer.MIN_VALUE -> 1; case -129 -> 2; case 0 -> 3; case 65536 -> 4; case Integer.MAX_VALUE -> 5; default -> 6; };
    }

    static int top(int key) {
        return switch (key) { case Integer.MAX_VALUE - 2 -> 1; case Integer.MAX_VALUE - 1 -> 2; case Integer.MAX_VALUE -> 3; default -> 4; };
    }

    static int bottom(int key) {
        return switch (key) { case Integer.MIN_VALUE -> 1; case Integer.MIN_VALUE + 1 -> 2; case Integer.MIN_VALUE + 2 -> 3; default -> 4; };
    }

    static int named(String sameHashes, Colour colour) {
        switch (colour) { default: }
        return switch (sameHashes) { case "Aa" -> 1; case "BB" -> 2; default -> 3; } * switch (colour) { case RED -> 5; case GREEN, BLUE -> 7; };
    }

    static int labelled(int limit) {
        int sum = 0;
        outer:
        for (int i = 0; i < 6; i++) {
            int j = 0;
            do {
                if (j == i) continue outer;
                if (i * j > limit) break outer;
                sum += i ^ j;
            } while (++j < 4);
        }
        return sum;
    }

    static int finallies(int way) {
        int sum = 0;
        for (int i = 0; i < 3; i++) {
            try {
                try {
                    if (way == 0) continue;
                    if (way == 1) break;
                    if (way == 2) return sum;
                    sum += 10 / (way - 3);
                } finally {
                    sum += 100;
                    if (way == 4) return -sum;
                }
            } catch (ArithmeticException e) {
                sum += 1000;
            } finally {
                sum++;
            }
        }
        return sum;
    }

    public static void main(String[] args) {
        Digest switches = new Digest(), loops = new Digest(), finallies = new Digest();
        String[] words = {"Aa", "BB", "C#", ""};
        for (int round = 0; round < 20_000; round++) {
            int key = Edges.INTS[round % Edges.INTS.length];
            switches.add(dense(key)).add(sparse(key)).add(top(key)).add(bottom(key));
            switches.add(named(words[round % 4], Colour.values()[round % 3]));
            loops.add(labelled(round % 17));
            finallies.add(finallies(round % 6));
        }
        switches.print("switches");
        loops.print("loops");
        finallies.print("finallies");
    }
}
