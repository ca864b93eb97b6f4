import java.lang.reflect.Field;
import sun.misc.Unsafe;

/** sun.misc.Unsafe on objects, statics, arrays and native memory (hazard 47). */
public class UnsafeAccess {
    static final Unsafe UNSAFE = Raw.UNSAFE;
    static Object shared = "static";

    static class Holder { byte b = 1; char c = 'c'; long j = 3; float f = 4; Object l = "field"; }

    static long offset(String name) throws Exception { return UNSAFE.objectFieldOffset(Holder.class.getDeclaredField(name)); }

    static void exercise(Digest out, Holder holder, long reference, long address, Object[] array, int i) {
        long slot = Unsafe.ARRAY_OBJECT_BASE_OFFSET + (i & 3) * (long) Unsafe.ARRAY_OBJECT_INDEX_SCALE;
        UNSAFE.putObject(array, slot, UNSAFE.getAndSetObject(holder, reference, Integer.valueOf(i)));
        out.add(array[i & 3].hashCode()).add(UNSAFE.compareAndSwapObject(array, slot, array[i & 3], null));
        UNSAFE.putLong(address, i * 0x0123456789abcdefL);
        out.add(UNSAFE.getByte(address + 1)).add(UNSAFE.getChar(address + 1)).add(UNSAFE.getShort(null, address + 3));
        out.add(UNSAFE.getAndAddInt(null, address + 4, i)).add(UNSAFE.getLongVolatile(null, address));
    }

    public static void main(String[] args) throws Exception {
        Holder holder = new Holder(), blank = (Holder) UNSAFE.allocateInstance(Holder.class);
        System.out.println(blank.j + " " + blank.l);
        UNSAFE.putByte(holder, offset("b"), (byte) -2);
        UNSAFE.putOrderedLong(holder, offset("j"), -5);
        System.out.println(holder.b + " " + holder.j + " " + UNSAFE.getCharVolatile(holder, offset("c")) + " " + UNSAFE.getFloat(holder, offset("f")));
        Field field = UnsafeAccess.class.getDeclaredField("shared");
        Object base = UNSAFE.staticFieldBase(field);
        System.gc();
        System.out.println(UNSAFE.compareAndSwapObject(base, UNSAFE.staticFieldOffset(field), "static", "swapped") + " " + shared);

        long address = UNSAFE.reallocateMemory(UNSAFE.allocateMemory(8), 64);
        int[] ints = new int[4];
        UNSAFE.setMemory(address, 64, (byte) 1);
        UNSAFE.copyMemory(null, address, ints, Unsafe.ARRAY_INT_BASE_OFFSET + 2, 9);
        Show.value("copied", () -> ints);
        Digest digest = new Digest();
        Object[] array = new Object[4];
        long reference = offset("l");
        for (int i = 0; i < 40_000; i++) exercise(digest, holder, reference, address, array, i);
        digest.print("hot");
        UNSAFE.freeMemory(address);
        Show.kind("abstract", () -> UNSAFE.allocateInstance(Number.class));
        Show.kind("array", () -> UNSAFE.allocateInstance(int[].class));
        Show.kind("too much", () -> UNSAFE.allocateMemory(Long.MAX_VALUE / 2 & -8));
        Show.effect("throw", () -> UNSAFE.throwException(new Exception("checked")));
        System.out.println(UNSAFE.addressSize() + " " + UNSAFE.pageSize());
    }
}
