import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/** Touching a mapped page that its file no longer has is an InternalError, from interpreted and compiled code. */
public class TruncatedMapping {
    interface Access { void at(ByteBuffer buffer, int index); }

    static final byte[] BYTES = new byte[100];
    static final long[] BY_CHAR = new long[1 << 16];
    static double sum;
    static final Access[] ACCESSES = {
        (buffer, index) -> sum += buffer.get(index),
        (buffer, index) -> sum += buffer.getChar(index),
        (buffer, index) -> sum += BY_CHAR[buffer.getChar(index)], // Compiled code checks no such index.
        (buffer, index) -> sum += buffer.getLong(index),
        (buffer, index) -> sum += buffer.getDouble(index),
        (buffer, index) -> buffer.put(index, (byte) 7),
        (buffer, index) -> buffer.putShort(index, (short) 300),
        (buffer, index) -> buffer.putInt(index, 70_000),
        (buffer, index) -> buffer.putLong(index, index),
        (buffer, index) -> buffer.get(index, BYTES),
    };

    // The error may come a little late, as it does on java.
    static void touch(Access access, ByteBuffer buffer, int index) throws InterruptedException {
        access.at(buffer, index);
        Thread.sleep(1);
    }

    public static void main(String[] args) throws Exception {
        Path file = Files.createTempFile("mapped", null);
        try (FileChannel channel = FileChannel.open(file, StandardOpenOption.READ, StandardOpenOption.WRITE)) {
            ByteBuffer buffer = channel.map(FileChannel.MapMode.READ_WRITE, 0, 1 << 16).order(ByteOrder.nativeOrder());
            channel.truncate(4096);
            for (Access access : ACCESSES) {
                Show.failure("cold", () -> touch(access, buffer, 40_000));
                for (int i = 0; i < 100_000; i++) access.at(buffer, i % 1000);
                Show.failure("hot", () -> touch(access, buffer, 40_000));
                Show.failure("within the file", () -> touch(access, buffer, 8));
            }
        } finally {
            Files.delete(file);
        }
    }
}
