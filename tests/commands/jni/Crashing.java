import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import rapidan.Collector;
import sun.misc.Unsafe;

/** Brings the VM down. The arguments are the path of crashing.c's library, and a way. */
public class Crashing {
    static native void writeThroughNull();
    static native void callNull();
    static native int overflowStack(int depth, boolean callsTheVm);
    static native void overflowStackOf(int threadId);
    static native void giveUp();
    static native void exhaustLocalReferences();
    static native void spoilMain();
    static native void spoilMalloc();
    static native void protect(long address);

    static final Unsafe UNSAFE = Raw.UNSAFE;
    static long[] victim;

    /** The heap is small, so a reference is not shifted. */
    static long addressOf(Object object) {
        return Integer.toUnsignedLong(UNSAFE.getInt(new Object[] {object}, (long) Unsafe.ARRAY_OBJECT_BASE_OFFSET));
    }

    static int idOfThread(String name) throws IOException {
        for (String id : new File("/proc/self/task").list()) {
            if (Files.readString(Path.of("/proc/self/task", id, "comm")).strip().equals(name)) return Integer.parseInt(id);
        }
        throw new AssertionError("no thread is called " + name);
    }

    static long hotRead(int depth, long address) { return depth == 0 ? UNSAFE.getLong(address) : hotRead(depth - 1, address) + 1; }
    static void hotCopy(int depth, long[] from, long[] to) { if (depth == 0) System.arraycopy(from, 0, to, 0, to.length); else hotCopy(depth - 1, from, to); }

    static void spoilThenCrash() {
        spoilMain();
        writeThroughNull();
    }

    public static void main(String[] arguments) throws Exception {
        System.load(arguments[0]);
        System.gc();
        switch (arguments[1]) {
            case "null" -> writeThroughNull();
            case "after compiling" -> {
                String.format("%s %.2f", java.time.Duration.ZERO, 1.0);
                writeThroughNull();
            }
            case "call" -> callNull();
            case "stack" -> overflowStack(0, false);
            case "stack in the vm" -> overflowStack(0, true);
            case "stack of the collector" -> overflowStackOf(idOfThread("GC Driver"));
            case "fatal" -> giveUp();
            case "check" -> exhaustLocalReferences();
            case "malloc" -> spoilMalloc();
            case "report" -> spoilThenCrash();
            case "compiled" -> {
                long good = UNSAFE.allocateMemory(8);
                for (int i = 0; ; i++) hotRead(5, i < 5000 ? good : 16);
            }
            case "called by compiled" -> {
                long[] large = new long[1 << 20], part = new long[1000], from = part;
                for (int i = 0; ; i++) {
                    if (i == 5000) protect(addressOf(from = large) + 4096);
                    hotCopy(5, from, part);
                }
            }
            case "collector" -> {
                victim = new long[1 << 20];
                Collector.runUntil(Collector.Point.AFTER_MARK_ROOTS); // A cycle that was under way would meet it elsewhere.
                protect(addressOf(victim));
                Collector.finishCycle();
            }
            case "while exiting" -> {
                new Thread(Crashing::writeThroughNull).start();
                while (!Files.exists(Path.of("crash.log"))) Thread.onSpinWait();
                System.exit(0);
            }
            default -> throw new IllegalArgumentException(Arrays.toString(arguments));
        }
    }
}
