import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.zip.CRC32;

/**
 * Compiled code embeds the addresses of constants, and stays right when they move.
 *
 * <p>The collector heals such code as it unloads classes: see the "Code Roots" rows of -Xlog:gc+stats, and compare with
 * -XX:-DirectCodeRootClosure.
 */
public class HotConstants {
    /** Both are static and final, so the compiler puts the objects themselves into checksum()'s code. */
    static final int[] TABLE = IntStream.range(0, 256).map(HotConstants::remainder).toArray();
    static final long[] CALLS = new long[1];

    static int remainder(int value) {
        for (int bit = 0; bit < 8; bit++) value = (value & 1) == 0 ? value >>> 1 : value >>> 1 ^ 0xEDB88320;
        return value;
    }

    static int checksum(byte[] data) {
        CALLS[0]++;
        int state = -1;
        for (byte next : data) state = TABLE[(state ^ next) & 0xFF] ^ state >>> 8;
        return ~state;
    }

    public static void main(String[] args) {
        byte[] message = "The constants move; the code follows.".getBytes(StandardCharsets.UTF_8);
        CRC32 library = new CRC32();
        library.update(message);
        for (int cycle = 1; cycle <= 5; cycle++) {
            List<Integer> checksums = new ArrayList<>();
            for (int call = 0; call < 20_000; call++) checksums.add(checksum(message));
            boolean right = checksums.stream().allMatch(checksum -> checksum == (int) library.getValue());
            // Had the code kept counting in an old copy of CALLS, this would fall behind.
            System.out.println("Before cycle " + cycle + ": " + CALLS[0] + " calls, all equal to zlib's: " + right);
            System.gc();
        }
    }
}
