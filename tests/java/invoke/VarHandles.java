import java.lang.invoke.*;
import java.lang.invoke.VarHandle.AccessMode;
import java.nio.*;
import java.util.*;

/** Every access mode of a VarHandle, on fields, statics, arrays and views (hazards 8, 47). */
public class VarHandles {
    static final VarHandle COUNT, NEXT, SMALL, TOTAL, REAL;
    static final VarHandle ELEMENT = MethodHandles.arrayElementVarHandle(String[].class);
    static final VarHandle VIEW = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);

    static {
        try {
            MethodHandles.Lookup lookup = MethodHandles.lookup();
            COUNT = lookup.findVarHandle(VarHandles.class, "count", int.class);
            NEXT = lookup.findVarHandle(VarHandles.class, "next", Object.class);
            SMALL = lookup.findVarHandle(VarHandles.class, "small", byte.class);
            REAL = lookup.findVarHandle(VarHandles.class, "real", double.class);
            TOTAL = lookup.findStaticVarHandle(VarHandles.class, "total", long.class);
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    static long total;
    int count;
    byte small, neighbour = 9;
    double real;
    Object next;

    /** Weak compare-and-set may fail for no reason, so it is left out. */
    static void everyMode(VarHandle handle, List<Object> place, Object first, Object second) throws Throwable {
        StringBuilder line = new StringBuilder(handle.varType().getName());
        for (AccessMode mode : AccessMode.values()) {
            if (!handle.isAccessModeSupported(mode) || mode.name().startsWith("WEAK")) continue;
            List<Object> arguments = new ArrayList<>(place);
            arguments.addAll(List.of(first, second).subList(0, handle.accessModeType(mode).parameterCount() - place.size()));
            line.append(' ').append(handle.toMethodHandle(mode).invokeWithArguments(arguments));
        }
        System.out.println(line);
    }

    public static void main(String[] args) throws Throwable {
        VarHandles holder = new VarHandles();
        everyMode(SMALL, List.of(holder), (byte) -3, (byte) 100);
        everyMode(REAL, List.of(holder), 1.5, -0d);
        everyMode(TOTAL, List.of(), 1L << 40, -1L);
        everyMode(ELEMENT, List.of(new String[2], 1), "a", "b");
        everyMode(VIEW, List.of(new byte[16], 8), 0x0102030405060708L, 5L);
        Show.kind("wrong element", () -> ELEMENT.compareAndSet(new String[1], 0, null, (Object) 1));
        Show.kind("outside", () -> ELEMENT.get(new String[1], 1));
        Show.kind("unaligned", () -> VIEW.getVolatile(new byte[16], 1));

        int failures = 0;
        for (int i = 0; i < 30_000; i++) {
            Object fresh = new int[] {i};
            if (!NEXT.compareAndSet(holder, NEXT.getAcquire(holder), fresh)) failures++;
            if (i % 10_000 == 0) System.gc();
            if (NEXT.compareAndExchange(holder, holder, null) != fresh || NEXT.getAndSet(holder, fresh) != fresh) failures++;
        }
        Threads.together(3, index -> {
            for (int i = 0; i < 20_000; i++) {
                COUNT.getAndAdd(holder, 1);
                SMALL.getAndAdd(holder, (byte) 1);
                VarHandle.fullFence();
            }
        });
        System.out.println(failures + " " + holder.count + " " + holder.small + " " + holder.neighbour);
    }
}
