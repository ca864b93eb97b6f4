/** Folds many results into one line of output. It uses no lambda or string concatenation. */
public final class Digest {
    private long state = 17;

    public Digest add(long value) {
        state = (state ^ value) * 0x9E3779B97F4A7C15L + (state >>> 29);
        return this;
    }

    public Digest add(double value) { return add(Double.doubleToLongBits(value)); }
    public Digest add(boolean value) { return add(value ? 1 : 0); }

    public void print(String label) {
        System.out.println(label.concat(": ").concat(Long.toHexString(state)));
    }
}
