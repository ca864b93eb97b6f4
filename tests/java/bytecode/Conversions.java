/** Conversions between the primitive types: they saturate, round or wrap, each by its own rule. */
public class Conversions {
    static void of(Digest out, int a) { out.add((byte) a).add((char) a).add((short) a).add((long) a).add((float) a).add((double) a); }
    static void of(Digest out, long a) { out.add((int) a).add((float) a).add((double) a).add((long) (float) a); }
    static void of(Digest out, float a) { out.add((int) a).add((long) a).add((double) a).add((byte) a).add((char) a); }
    static void of(Digest out, double a) { out.add((int) a).add((long) a).add((float) a).add((short) a).add((char) a); }

    static void ofConstants(Digest out) {
        double notANumber = Double.NaN, huge = 1e30;
        float low = -1e30f;
        long wide = 0x4000004000000001L;
        out.add((int) notANumber).add((long) notANumber).add((int) huge).add((long) huge);
        out.add((int) low).add((long) low).add((float) wide).add((int) wide).add(notANumber < huge);
    }

    public static void main(String[] args) {
        Digest ints = new Digest(), longs = new Digest(), floats = new Digest(), doubles = new Digest(), constants = new Digest();
        for (int round = 0; round < 2_000; round++) {
            for (int value : Edges.INTS) of(ints, value);
            for (long value : Edges.LONGS) of(longs, value);
            for (float value : Edges.FLOATS) of(floats, value);
            for (double value : Edges.DOUBLES) of(doubles, value);
            ofConstants(constants);
        }
        ints.print("int");
        longs.print("long");
        floats.print("float");
        doubles.print("double");
        constants.print("constants");
    }
}
