/** Loops entered while they run, counters that overflow, aliased memory, and more live values than registers (hazard 11). */
public class Loops {
    static class Cell { int value; Cell next; }

    static final int[] CONSTANT = new int[4];

    static long enteredWhileLocked(Object lock) {
        long sum = 0;
        double real = 0.5;
        String text = "kept";
        synchronized (lock) {
            for (int i = 0; i < 600; i++) for (int j = i; j > 0; j--) { sum += i ^ j; real += j; }
            lock.notify();
        }
        return sum + (long) real + text.length();
    }

    static long nearTheLimits(int step) {
        long sum = 0;
        for (int i = Integer.MAX_VALUE - 20; i > 0; i += step) sum += i;
        for (int i = Integer.MIN_VALUE + 20; i < 0; i -= step) sum ^= i;
        for (int i = Integer.MAX_VALUE - 5, turns = 0; i <= Integer.MAX_VALUE && turns < 10; i++, turns++) sum += i;
        for (byte b = 120; b > 0; b += step) sum += b;
        return sum;
    }

    static int aliased(Cell a, Cell b, int[] x, int[] y) {
        int sum = 0;
        for (int i = 1; i < x.length; i++) {
            sum += a.value + x[0];
            b.value += i;
            y[i - 1] = x[i] + sum;
        }
        return sum;
    }

    static int neverEntered(Cell missing, int zero, int turns) {
        int sum = 0;
        for (int i = 0; i < turns; i++) sum += missing.value + 100 / zero;
        return sum;
    }

    static long crowded(int turns, Cell p, Cell q) {
        long a = 1, b = 2, c = 3, d = 4, e = 5, f = 6, g = 7, h = 8, k = 9, l = 10, m = 11, n = 12, o = 13, r = 14, s = 15, t = 16;
        double u = 1, v = 2, w = 3;
        for (int i = 0; i < turns; i++) {
            long first = a;
            a = b + (t >> i); b = c * 3; c = d / (i + 1); d = e ^ s; e = f; f = g - r; g = h << 1; h = k % 1000 + o;
            k = l; l = m; m = n + p.value; n = o; o = r; r = s; s = t; t = first + i;
            double swapped = u; u = v + 1; v = w; w = swapped;
            Cell fresh = new Cell();
            fresh.value = q.value + CONSTANT[i & 3]++;
            q = p;
            p = fresh;
            if (i % 100_000 == 99_999) System.gc();
        }
        return a + b + c + d + e + f + g + h + k + l + m + n + o + r + s + t + (long) (u * v - w) + q.value;
    }

    public static void main(String[] args) {
        new Digest().add(enteredWhileLocked(new Object())).print("locked");
        Digest limits = new Digest(), aliases = new Digest(), unentered = new Digest();
        Cell one = new Cell(), two = new Cell();
        int[] left = new int[6], right = new int[6];
        for (int i = 0; i < 20_000; i++) {
            limits.add(nearTheLimits(1 + i % 7));
            aliases.add(aliased(one, i % 2 == 0 ? one : two, left, i % 3 == 0 ? left : right));
            unentered.add(i % 2 == 0 ? neverEntered(one, 1, 3) : neverEntered(null, 0, 0));
        }
        limits.print("limits");
        aliases.print("aliases");
        unentered.print("unentered");
        new Digest().add(crowded(300_000, one, two)).print("crowded");
    }
}
