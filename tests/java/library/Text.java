import java.math.*;
import java.nio.charset.StandardCharsets;
import java.time.*;
import java.util.*;
import java.util.regex.Pattern;

/** Strings and numbers, through the library code that a VM is tempted to replace with its own. */
public class Text {
    static void strings(Digest out, String a, String b) {
        out.add(a.equals(b)).add(a.compareTo(b)).add(a.hashCode()).add(a.indexOf(b)).add(a.indexOf('c')).add(a.indexOf('\u4e16', 1));
        out.add(a.lastIndexOf(b)).add(a.startsWith(b)).add(a.concat(b).toUpperCase().length()).add(a.equalsIgnoreCase(b));
        byte[] left = a.getBytes(StandardCharsets.UTF_8), right = b.getBytes(StandardCharsets.ISO_8859_1);
        out.add(Arrays.hashCode(left)).add(Arrays.mismatch(left, right)).add(Arrays.equals(left, right));
        out.add(new String(left, StandardCharsets.UTF_8).equals(a)).add(new String(a.toCharArray()).compareTo(b));
    }

    static void numbers(Digest out, long j, double d) {
        int i = (int) j;
        out.add(Integer.bitCount(i)).add(Long.bitCount(j)).add(Integer.numberOfLeadingZeros(i)).add(Long.numberOfLeadingZeros(j));
        out.add(Integer.numberOfTrailingZeros(i)).add(Long.numberOfTrailingZeros(j)).add(Integer.reverseBytes(i)).add(Long.reverseBytes(j));
        out.add(Short.reverseBytes((short) i)).add(Character.reverseBytes((char) i)).add(Long.rotateLeft(j, i)).add(Math.multiplyHigh(j, ~j));
        out.add(Math.abs(i)).add(Math.abs(j)).add(Math.abs(d)).add(Math.min(i, 5)).add(Math.max(j, -5)).add(Math.floorMod(j, 7));
        out.add(Math.min(d, 0d)).add(Math.max(d, -0d)).add(Math.min((float) d, -0f)).add(Math.sqrt(d)).add(Math.floor(d)).add(Math.ceil(d));
        out.add(Math.rint(d)).add(Math.round(d)).add(Math.signum(d)).add(Float.floatToIntBits((float) d)).add(Double.longBitsToDouble(j));
        out.add(StrictMath.sin(d)).add(StrictMath.log(d)).add(StrictMath.pow(d, 1.5)).add(Math.abs(Math.cos(d) - StrictMath.cos(d)) < 1e-15);
        try { out.add(Math.addExact(i, i)).add(Math.multiplyExact(j, 3)); } catch (ArithmeticException e) { out.add(e.getMessage().length()); }
    }

    public static void main(String[] args) {
        String[] samples = {"", "c", "abc", "ABC", "caf\u00e9", "\u00ff", "\u0100", "a\u4e16\u754cc", "\u0000\ud83d\ude00", "ab".repeat(16), "ab".repeat(16) + "c", "ab".repeat(40) + "\u4e16"};
        Digest strings = new Digest(), numbers = new Digest();
        for (int round = 0; round < 20; round++) {
            for (String a : samples) for (String b : samples) strings(strings, a, b);
            for (long j : Edges.LONGS) for (double d : Edges.DOUBLES) numbers(numbers, j, d);
        }
        strings.print("strings");
        numbers.print("numbers");
        System.out.println((new String("abc").intern() == "abc") + " " + ("\u0000\ud83d\ude00".intern() == samples[8]) + " " + Math.fma(0.1, 10, -1));
        System.out.println(String.format(Locale.GERMANY, "%,.3f %08x %s %tB", 1234567.891, -2, Double.MIN_VALUE, LocalDate.of(2020, 3, 1)));
        System.out.println(Pattern.compile("(\\w+)@(\\p{L}+)").matcher("to me@h\u00f4te, you@there").replaceAll("$2/$1"));
        System.out.println(BigInteger.valueOf(3).modPow(BigInteger.TEN.pow(40), BigInteger.TWO.pow(127).subtract(BigInteger.ONE)) + " " + new BigDecimal(2).sqrt(MathContext.DECIMAL128));
        System.out.println(Instant.ofEpochSecond(1_600_000_000).atZone(ZoneId.of("Asia/Tokyo")));
    }
}
