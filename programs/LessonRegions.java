// flags: -Xms32m
import rapidan.Collector;
import rapidan.Collector.Point;
import rapidan.ObjectView;
import rapidan.lessons.Narrator;

/**
 * Lesson 1: where new objects go, and which regions a cycle empties.
 *
 * <p>The argument is the percentage of the second batch that stays alive.
 */
public class LessonRegions {
    static final int BATCH_SIZE = 100_000;

    static class Cell {
        int value;
    }

    /** Fills a few regions with cells, and keeps some of every hundred. */
    static Cell[] batch(int keptPercent) {
        Cell[] cells = new Cell[BATCH_SIZE];
        for (int i = 0; i < BATCH_SIZE; i++) cells[i] = new Cell();
        for (int i = 0; i < BATCH_SIZE; i++) if (i % 100 >= keptPercent) cells[i] = null;
        return cells;
    }

    static void showMiddle(String label, Cell[] cells) {
        ObjectView cell = Collector.look(cells, BATCH_SIZE / 2);
        Narrator.say(label, cell);
        if (Collector.heldAt().isPresent()) Narrator.say("live in its region", cell.regionLiveBytes / 1024 + " KiB");
    }

    public static void main(String[] args) {
        Cell[] dense = batch(100);
        Cell[] sparse = batch(args.length > 0 ? Integer.parseInt(args[0]) : 10);
        for (int i = 0; i < 3; i++) Narrator.say("cell " + i, Collector.look(dense, i));
        Narrator.say("the array of cells", Collector.look(dense));

        Narrator.runUntil(Point.BEFORE_FINAL_MARK);
        showMiddle("a dense cell", dense);
        showMiddle("a sparse cell", sparse);
        Narrator.say("a cell made now", Collector.look(new Cell()));

        Narrator.finishCycle();
        showMiddle("the dense cell", dense);
        showMiddle("the sparse cell", sparse);
    }
}
