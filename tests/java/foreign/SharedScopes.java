// jdks: 17
// flags: --add-modules=jdk.incubator.foreign
// javac: --add-modules=jdk.incubator.foreign
import jdk.incubator.foreign.*;

/** JDK 17's form of what SharedArenas tests. */
public class SharedScopes {
    static volatile boolean hasRead;

    public static void main(String[] args) throws Exception {
        ResourceScope scope = ResourceScope.newSharedScope();
        MemorySegment memory = MemorySegment.allocateNative(40 << 20, scope);
        Thread reader = new Thread(() -> Show.value("reading", () -> {
            for (; ; hasRead = true) for (int i = 0; i < 40 << 20; i += 4096) MemoryAccess.getIntAtOffset(memory, i);
        }));
        reader.start();
        while (!hasRead) Thread.yield();
        while (scope.isAlive()) {
            try {
                scope.close();
            } catch (IllegalStateException inUse) {
                Thread.yield(); // The library allows a VM to refuse.
            }
        }
        reader.join();
    }
}
