/** The exceptions that instructions throw, with their messages, cold and then from code that was hot without them. */
public class Implicit {
    static class Box { int value; void touch() {} }

    static Object attempt(int instruction, int zero, int index, int[] ints, Box box, Object text, Object[] array) {
        switch (instruction) {
            case 0: return 7 / zero;
            case 1: return 7L % zero;
            case 2: return ints[index];
            case 3: return ints[-index] = 1;
            case 4: return new long[zero - 1].length;
            case 5: return new String[2][zero - 1].length;
            case 6: return new int[zero][zero - 1].length;
            case 7: return (String) text;
            case 8: return array[0] = text;
            case 9: return box.value;
            case 10: box.touch(); return 0;
            case 11: synchronized (box) { return 0; }
            case 12: return array[index] = text;
            default: return "abc".charAt(index);
        }
    }

    static void showAll() {
        for (int i = 0; i < 14; i++) {
            int instruction = i;
            Show.value("case " + i, () -> attempt(instruction, 0, 3, new int[3], null, 1, new String[1]));
        }
    }

    public static void main(String[] args) {
        showAll();
        Digest digest = new Digest();
        for (int i = 0; i < 60_000; i++) digest.add(attempt(i % 14, 1, 0, new int[3], new Box(), "a", new String[1]).hashCode());
        digest.print("hot");
        showAll();
        Show.value("cast of an application class", () -> (Runnable) new Box());
        Show.value("cast of an array", () -> (long[]) (Object) new Box[0][]);
        Show.value("huge array", () -> new long[Integer.MAX_VALUE]);
    }
}
