package rapidan.lessons;

import rapidan.Collector;

/**
 * Prints a lesson's steps. It joins no strings with +, whose first use runs much of the class library: with a safeguard
 * off, the library would lose an object before the lesson does.
 */
public final class Narrator {
    private static final int LABEL_COLUMNS = 24;

    private Narrator() {}

    public static void say(String label, Object value) {
        StringBuilder line = new StringBuilder("  ").append(label).append(':');
        while (line.length() < LABEL_COLUMNS) line.append(' ');
        System.out.println(line.append(value));
    }

    public static void runUntil(Collector.Point point) {
        Collector.runUntil(point);
        System.out.println(point);
    }

    public static void finishCycle() {
        Collector.finishCycle();
        System.out.println("after the cycle");
    }
}
