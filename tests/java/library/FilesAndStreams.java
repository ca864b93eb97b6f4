import java.io.*;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.*;
import java.security.MessageDigest;
import java.util.*;
import java.util.zip.*;

/** Files by java.io and by NIO, mapped memory, and zlib, which works on pinned arrays (hazard 45). */
public class FilesAndStreams {
    public static void main(String[] args) throws Exception {
        Path folder = Files.createDirectories(Path.of("a folder", "\u00e9t\u00e9")), file = folder.resolve("notes.txt");
        try (Writer writer = new FileWriter(file.toFile())) { writer.write("first\r\n\u4e16\u754c\n"); }
        System.out.println(Files.readAllLines(file) + " " + Files.size(file) + " " + List.of(folder.toFile().list()));
        Show.value("missing", () -> new FileInputStream("missing"));
        Show.value("missing, by NIO", () -> Files.readString(Path.of("missing")));
        Show.failure("not empty", () -> Files.delete(folder));
        try (RandomAccessFile random = new RandomAccessFile("data", "rw")) {
            random.setLength(8192);
            random.getChannel().map(FileChannel.MapMode.READ_WRITE, 4096, 16).putLong(1, 0x0102030405060708L);
            random.seek(4097);
            ByteBuffer direct = ByteBuffer.allocateDirect(8);
            random.getChannel().read(direct, 4096);
            int[] swapped = new int[2];
            direct.flip().asIntBuffer().get(swapped);
            System.out.println(Long.toHexString(random.readLong()) + " " + Arrays.toString(swapped));
        }

        byte[] data = new byte[300_000];
        Random random = new Random(1);
        for (int i = 0; i < data.length; i++) data[i] = (byte) random.nextInt(8);
        try (ZipOutputStream zip = new ZipOutputStream(new FileOutputStream("data.zip"))) {
            zip.putNextEntry(new ZipEntry("entry"));
            zip.write(data);
        }
        Threads.together(3, index -> {
            try (ZipFile zip = new ZipFile("data.zip")) {
                if (index == 0) System.gc();
                System.out.println(Arrays.equals(data, zip.getInputStream(zip.getEntry("entry")).readAllBytes()) + " " + zip.getEntry("entry").getCrc());
            }
        });
        System.out.println(HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(data)));
        System.out.println(Files.size(Path.of(Object.class.getResource("Object.class").toURI())));
    }
}
