import java.io.Serializable;
import java.util.*;
import java.util.function.*;
import java.util.stream.*;

/** The invokedynamic sites that javac writes: lambdas, method references, concatenation and records. */
public class Lambdas {
    record Reading(byte sensor, long time, double value, String unit, char grade) {}
    interface Marker {}
    interface Narrow extends Supplier<String> { String get(); }

    private final int base = 40;

    private int plus(int more) { return base + more; }
    Supplier<String> parentName() { return super::toString; }

    static String join(boolean z, byte b, char c, short s, int i, long j, float f, double d, Object l) {
        return "\u0001" + z + b + "\u0002" + c + s + "\u4e16" + i + j + f + d + l + null;
    }

    public static void main(String[] args) {
        long wide = 1L << 40;
        double real = 0.25;
        DoubleSupplier capturing = () -> wide + real + args.length;
        IntUnaryOperator bound = new Lambdas()::plus;
        ToIntBiFunction<Lambdas, Integer> unbound = Lambdas::plus;
        IntFunction<int[][]> arrays = int[][]::new;
        Function<String, StringBuilder> constructor = StringBuilder::new;
        Object marked = (Runnable & Marker & Serializable) () -> {};
        Supplier<String> bridged = (Narrow) () -> "bridged";
        System.out.println(List.of(capturing.getAsDouble(), bound.applyAsInt(2), unbound.applyAsInt(new Lambdas(), 3), arrays.apply(2).length,
                constructor.apply("ab").reverse(), marked instanceof Marker, bridged.get(), new Lambdas().parentName().get().startsWith("Lambdas@")));
        System.out.println(marked.getClass().isHidden() + " " + marked.getClass().getNestHost());

        Reading reading = new Reading((byte) -1, wide, Double.NaN, "K", 'a');
        System.out.println(reading + " " + reading.hashCode() + " " + reading.equals(new Reading((byte) -1, wide, Double.NaN, "K", 'a')));
        System.out.println(join(true, (byte) -1, 'c', (short) -2, Integer.MIN_VALUE, Long.MIN_VALUE, 1e10f, -0d, List.of()));

        Digest digest = new Digest();
        for (int i = 0; i < 15_000; i++) {
            int captured = i;
            digest.add(bound.andThen(x -> x * captured).applyAsInt(i)).add(("n" + i + ':' + wide).hashCode());
            digest.add(new Reading((byte) i, i, i, "", 'b').hashCode());
        }
        digest.print("hot");
        Show.value("streams", () -> IntStream.range(0, 20_000).boxed().filter(i -> i % 3 != 0).flatMap(i -> Stream.of(i, -i))
                .collect(Collectors.groupingBy(i -> i % 3, TreeMap::new, Collectors.summarizingLong(i -> i))));
    }
}
