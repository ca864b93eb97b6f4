// flags: -XX:+VerifyGC -XX:+EvacuateEveryRegion -Xbatch
import rapidan.Collector;
import rapidan.Collector.Point;

/**
 * Hazard 11: one run of a compiled loop, whose only safepoint is its poll, lives through whole cycles. It takes one turn
 * at each point, with an array and an element's address that it could have kept from the last turn.
 */
public class LoopThroughCycles {
    static class Cell { int visits; }

    static final int TURNS = 2 * Point.values().length;
    static volatile int asked, done;
    static volatile Cell[] cells, taken;
    static int[] counts;

    /** Each turn moves the only reference to a cell into an array that marking may not scan, and writes through both. */
    static void loop(Cell[] from, int[] held, int turns) {
        for (int turn = 0; turn < turns; ) {
            if (asked == turn) continue;
            Cell cell = from[turn];
            from[turn] = null;
            taken[turn] = cell;
            cell.visits++;
            held[1]++;
            done = ++turn;
        }
    }

    static void prepare() {
        cells = new Cell[TURNS];
        for (int i = 0; i < TURNS; i++) cells[i] = new Cell();
        taken = new Cell[TURNS];
        counts = new int[2];
        asked = done = 0;
    }

    static void takeTurns(boolean steps) throws InterruptedException {
        prepare();
        Thread looper = Threads.start("looper", () -> loop(cells, counts, TURNS));
        for (int turn = 0; turn < TURNS; turn++) {
            Point point = Point.values()[turn % Point.values().length];
            if (steps) Collector.runUntil(point);
            taken = taken.clone();
            asked = turn + 1;
            while (done <= turn) Thread.sleep(1);
            Expect.that(counts[1] == turn + 1 && taken[turn].visits == 1, "a write was lost in turn", turn);
        }
        looper.join();
        Collector.finishCycle();
    }

    public static void main(String[] args) throws InterruptedException {
        takeTurns(false);
        Collector.compile(LoopThroughCycles.class, "loop");
        takeTurns(true);
        Expect.done();
    }
}
