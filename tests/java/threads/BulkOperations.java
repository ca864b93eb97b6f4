// flags: -Xmx256m
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.function.LongSupplier;

/** A bulk copy shows no value that no thread wrote. Long ones go in pieces, which the checked build holds them to. */
public class BulkOperations implements Cloneable {
    static final int LONG = 20_000_000;
    static volatile boolean isDone;
    volatile long field;

    static void race(String name, Runnable write, LongSupplier copyAndRead) throws InterruptedException {
        isDone = false;
        Thread writer = Threads.start("writer", () -> { while (!isDone) write.run(); });
        long seen = 0;
        for (int i = 0; i < 30_000 && (seen == 0 || seen == -1); i++) seen = copyAndRead.getAsLong();
        isDone = true;
        writer.join();
        System.out.println(name + " is whole: " + (seen == 0 || seen == -1));
    }

    long fieldOfClone() {
        try {
            return ((BulkOperations) clone()).field;
        } catch (CloneNotSupportedException e) {
            throw new AssertionError(e);
        }
    }

    static long anyTorn(long[] values) { return Arrays.stream(values).filter(value -> value != 0 && value != -1).findAny().orElse(0); }

    public static void main(String[] args) throws Exception {
        BulkOperations object = new BulkOperations();
        race("a cloned field", () -> { object.field = -1; object.field = 0; }, object::fieldOfClone);
        long[] array = new long[7], copy = new long[8];
        Runnable flip = () -> { Arrays.fill(array, -1); Arrays.fill(array, 0); };
        race("a cloned element", flip, () -> anyTorn(array.clone()));
        race("a copied element", flip, () -> { System.arraycopy(array, 0, copy, 1, 7); return anyTorn(copy); });

        String text = "ab".repeat(LONG / 2), twin = new String(text.toCharArray()), other = text.substring(1) + "b";
        System.out.println("interned: " + (text.intern() == twin.intern()) + " " + (other.intern() == other));
        int equalCount = 0;
        for (int i = 0; i < 20_000; i++) equalCount += (i % 5000 == 4999 ? text.equals(i < 10_000 ? twin : other) : "ab".equals("a" + 'b')) ? 1 : 0;
        System.out.println("equal: " + equalCount);

        int[] numbers = new int[LONG / 4];
        for (int i = 0; i < numbers.length; i += 1001) numbers[i] = i;
        Object[] objects = new Object[LONG / 4];
        objects[objects.length - 1] = "last";
        System.out.println("clones: " + Arrays.equals(numbers, numbers.clone()) + " " + objects.clone()[objects.length - 1]);
        System.arraycopy(numbers, 0, numbers, 3, numbers.length - 3);
        ByteBuffer direct = ByteBuffer.allocateDirect(LONG).order(ByteOrder.BIG_ENDIAN);
        direct.asIntBuffer().put(numbers);
        System.out.println("moved and swapped: " + numbers[4004003] + " " + direct.getInt(4 * 4004003));
    }
}
