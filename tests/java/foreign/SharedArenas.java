// jdks: 21 25
// preview: 21
import java.lang.foreign.*;

/** A thread that reads shared memory while it is closed gets an exception, and never what lies there afterwards. */
public class SharedArenas {
    static final int BYTES = 40 << 20; // So much that freeing it unmaps it.
    static volatile int passes;

    static void read(MemorySegment memory, boolean inBulk) {
        for (; ; passes++) {
            if (inBulk) memory.fill((byte) 0);
            for (int i = 0; i < BYTES && !inBulk; i += 4096) if (memory.get(ValueLayout.JAVA_INT, i) != 0) throw new AssertionError("freed memory");
        }
    }

    public static void main(String[] args) throws Exception {
        for (int round = 0; round < 6; round++) {
            Arena arena = Arena.ofShared();
            MemorySegment memory = arena.allocate(BYTES, 8);
            boolean inBulk = round % 3 == 2;
            Throwable[] ending = new Throwable[1];
            Thread reader = new Thread(() -> read(memory, inBulk));
            reader.setUncaughtExceptionHandler((thread, thrown) -> ending[0] = thrown);
            passes = 0;
            reader.start();
            while (passes < (inBulk ? 1 : 10)) Thread.yield();
            for (boolean isClosed = false; !isClosed; ) {
                try {
                    arena.close();
                    isClosed = true;
                } catch (IllegalStateException inUse) { // The older libraries allow a VM to refuse.
                    isClosed = !arena.scope().isAlive();
                }
            }
            reader.join();
            System.out.println(ending[0].getClass());
        }
    }
}
