import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;

/** instanceof, checkcast and aastore, over deep hierarchies, interfaces and arrays. */
public class TypeChecks {
    interface Marked {}
    interface Refined extends Marked {}
    static class D1 {} static class D2 extends D1 {} static class D3 extends D2 implements Refined {} static class D4 extends D3 {}
    static class D5 extends D4 {} static class D6 extends D5 {} static class D7 extends D6 {} static class D8 extends D7 {}
    static class D9 extends D8 {} static class D10 extends D9 {} static final class D11 extends D10 {} static class Aside extends D9 {}

    static String tests(Object o) {
        boolean[] answers = {o instanceof Object, o instanceof D2, o instanceof D8, o instanceof D10, o instanceof D11,
            o instanceof Marked, o instanceof Serializable, o instanceof Cloneable, o instanceof List, o instanceof Object[],
            o instanceof Object[][], o instanceof Marked[], o instanceof D9[], o instanceof int[], o instanceof int[][],
            o instanceof Cloneable[], o instanceof byte[], o instanceof CharSequence[]};
        StringBuilder text = new StringBuilder();
        for (boolean answer : answers) text.append(answer ? '1' : '0');
        return text.toString();
    }

    static int casts(Object o) {
        int passed = 0;
        try { Object cast = (D10) o; passed |= 1; } catch (ClassCastException e) { passed |= 16; }
        try { Object cast = (Marked) o; passed |= 2; } catch (ClassCastException e) { passed |= 32; }
        try { Object cast = (Object[]) o; passed |= 4; } catch (ClassCastException e) { passed |= 64; }
        return passed;
    }

    static int stores(Object o, Object[][] arrays) {
        int passed = 0;
        for (Object[] array : arrays) {
            passed <<= 1;
            try { array[0] = o; passed |= 1; } catch (ArrayStoreException e) { passed |= 1 << 10; }
        }
        return passed;
    }

    public static void main(String[] args) {
        Object[] values = {null, new Object(), new D1(), new D3(), new D9(), new D11(), new Aside(), "text", new ArrayList<>(),
            new int[0], new int[0][], new boolean[0], new String[0], new D11[0], new Refined[0], new Object[0], new Marked[0][]};
        Object[][] arrays = {new Object[1], new Marked[1], new D10[1], new Object[1][], new int[1][], new Serializable[1]};
        Digest digest = new Digest();
        for (int round = 0; round < 600; round++) {
            for (Object value : values) digest.add(tests(value).hashCode()).add(casts(value)).add(stores(value, arrays));
        }
        for (Object value : values) System.out.println(new StringBuilder(tests(value)).append(' ').append(casts(value)).append(' ').append(stores(value, arrays)));
        digest.print("hot");
    }
}
