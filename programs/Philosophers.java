/**
 * Five threads contend for five monitors, whose objects the collector may move as they do.
 *
 * <p>With -Xlog:safepointcleanup=debug, see the monitors that contention inflated given back once they are idle.
 */
public class Philosophers {
    static final int SEATS = 5, MEALS = 20_000;

    static final class Fork {
        /** Guarded by the fork's monitor, and by nothing else. */
        int uses;
    }

    static void dine(Fork first, Fork second) {
        for (int meal = 0; meal < MEALS; meal++) {
            synchronized (first) {
                synchronized (second) {
                    first.uses++;
                    if (meal % 2_000 == 0) Thread.yield(); // Lets the neighbours find the forks taken.
                    second.uses++;
                }
            }
        }
    }

    public static void main(String[] args) throws InterruptedException {
        Fork[] forks = new Fork[SEATS];
        for (int seat = 0; seat < SEATS; seat++) forks[seat] = new Fork();
        Thread[] philosophers = new Thread[SEATS];
        for (int seat = 0; seat < SEATS; seat++) {
            // All take the lower-numbered fork first, so no ring of waiting threads can form.
            Fork first = forks[Math.min(seat, (seat + 1) % SEATS)], second = forks[Math.max(seat, (seat + 1) % SEATS)];
            philosophers[seat] = new Thread(() -> dine(first, second), "philosopher-" + seat);
            philosophers[seat].start();
        }
        for (Thread philosopher : philosophers) {
            System.gc();
            philosopher.join();
        }
        for (int seat = 0; seat < SEATS; seat++) System.out.println("Fork " + seat + " was used " + forks[seat].uses + " times");
    }
}
