import rapidan.Collector;
import rapidan.Collector.Point;

/** Needs the marking barrier in move() and the load barrier in count(), both of which are compiled if they can be. */
public class Hot {
    static class Cell {
        Cell next;
        int count;
    }

    static void move(Cell from, Cell to) {
        to.next = from.next;
        from.next = null;
    }

    static Cell count(Cell holder) {
        holder.next.count++;
        return holder.next;
    }

    static Cell pair() {
        Cell first = new Cell();
        first.next = new Cell();
        return first;
    }

    public static void main(String[] args) {
        move(pair(), count(pair()));
        System.out.println("compiled: " + (Collector.compile(Hot.class, "move") & Collector.compile(Hot.class, "count")));
        Cell old = pair();
        Collector.runUntil(Point.AFTER_MARK_ROOTS);
        Cell fresh = new Cell();
        move(old, fresh);
        Collector.runUntil(Point.BEFORE_UPDATING);
        Object counted = count(fresh);
        if (args.length > 0) counted.toString(); // An old copy has no class to find the method in.
        Collector.finishCycle();
        System.out.println(((Cell) counted).count);
    }
}
