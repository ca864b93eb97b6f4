// jdks: 21 25
// preview: 21
// flags: --enable-native-access=ALL-UNNAMED
import static java.lang.foreign.ValueLayout.*;

import java.lang.foreign.*;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/** Downcalls and upcalls. An upcall that is called through a downcall serves for the signatures that libc lacks. */
public class ForeignCalls {
    static final Linker LINKER = Linker.nativeLinker();
    static final Arena ARENA = Arena.global();

    static MethodHandle libc(String name, FunctionDescriptor descriptor, Linker.Option... options) {
        return LINKER.downcallHandle(LINKER.defaultLookup().find(name).orElseThrow(), descriptor, options);
    }

    static MemorySegment text(String text) {
        byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
        return ARENA.allocate(bytes.length + 1).copyFrom(MemorySegment.ofArray(bytes));
    }

    static MemorySegment stub(String name, FunctionDescriptor descriptor, Arena arena) throws Exception {
        return LINKER.upcallStub(MethodHandles.lookup().findStatic(ForeignCalls.class, name, descriptor.toMethodType()), descriptor, arena);
    }

    static MethodHandle roundTrip(String name, FunctionDescriptor descriptor) throws Exception {
        return LINKER.downcallHandle(stub(name, descriptor, ARENA), descriptor);
    }

    static final MethodHandle STRLEN = libc("strlen", FunctionDescriptor.of(JAVA_LONG, ADDRESS));

    static int compare(MemorySegment one, MemorySegment other) {
        if (one.reinterpret(4).get(JAVA_INT, 0) == 5) System.gc();
        return Integer.compare(one.reinterpret(4).get(JAVA_INT, 0), other.reinterpret(4).get(JAVA_INT, 0));
    }

    static float many(byte a, short b, char c, int d, long e, boolean f, float g, double h, byte i, long j, double k, double l,
            double m, double n, double o, double p, float q, double r, short s) {
        System.out.println(Arrays.asList(a, b, (int) c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s));
        return g + q;
    }

    static byte narrow(int value) { return (byte) value; }

    static MemorySegment echo(MemorySegment structure) { return ARENA.allocate(structure.byteSize(), 8).copyFrom(structure); }

    static MemorySegment onNativeThread(MemorySegment argument) {
        System.out.println("a native thread is a daemon: " + Thread.currentThread().isDaemon());
        return argument;
    }

    static void structures() throws Throwable {
        StructLayout quotient = MemoryLayout.structLayout(JAVA_LONG, JAVA_LONG);
        MemorySegment result = (MemorySegment) libc("ldiv", FunctionDescriptor.of(quotient, JAVA_LONG, JAVA_LONG)).invoke(ARENA, -47L, 5L);
        System.out.println(Arrays.toString(result.toArray(JAVA_LONG)));
        MemoryLayout[][] shapes = {{JAVA_INT}, {JAVA_FLOAT, JAVA_FLOAT}, {JAVA_LONG, JAVA_DOUBLE}, {JAVA_DOUBLE, JAVA_LONG},
            {JAVA_DOUBLE, JAVA_DOUBLE}, {JAVA_FLOAT, JAVA_FLOAT, JAVA_FLOAT}, {JAVA_BYTE, JAVA_BYTE, JAVA_BYTE},
            {MemoryLayout.sequenceLayout(9, JAVA_LONG)}, {MemoryLayout.sequenceLayout(19, JAVA_BYTE)}};
        for (MemoryLayout[] members : shapes) {
            StructLayout layout = MemoryLayout.structLayout(members);
            MemorySegment given = ARENA.allocate(layout);
            for (int i = 0; i < layout.byteSize(); i++) given.set(JAVA_BYTE, i, (byte) (i + 1));
            MemorySegment echoed = (MemorySegment) roundTrip("echo", FunctionDescriptor.of(layout, layout)).invoke(ARENA, given);
            System.out.println(layout.byteSize() + " bytes come back: " + (echoed.mismatch(given) == -1));
        }
    }

    static void variadicAndErrno() throws Throwable {
        MemorySegment buffer = ARENA.allocate(100);
        FunctionDescriptor descriptor = FunctionDescriptor.of(JAVA_INT, ADDRESS, JAVA_LONG, ADDRESS, JAVA_INT, JAVA_DOUBLE, ADDRESS, JAVA_LONG, JAVA_INT);
        int length = (int) libc("snprintf", descriptor, Linker.Option.firstVariadicArg(3))
                .invoke(buffer, 100L, text("%d %.2f %s %ld %d"), -3, 2.5, text("word"), 1L << 40, 9);
        length += (int) libc("snprintf", FunctionDescriptor.of(JAVA_INT, ADDRESS, JAVA_LONG, ADDRESS, JAVA_DOUBLE), Linker.Option.firstVariadicArg(3))
                .invoke(buffer.asSlice(length), 20L, text(" %.1f"), 7.25);
        System.out.println(new String(buffer.asSlice(0, length).toArray(JAVA_BYTE)));

        MemorySegment state = ARENA.allocate(Linker.Option.captureStateLayout());
        int status = (int) libc("chdir", FunctionDescriptor.of(JAVA_INT, ADDRESS), Linker.Option.captureCallState("errno")).invoke(state, text("absent"));
        System.out.println(status + ", errno " + state.get(JAVA_INT, 0));
    }

    static void criticalWithHeapAccess() throws Throwable {
        if (Runtime.version().feature() < 25) return;
        Linker.Option critical = (Linker.Option) Linker.Option.class.getMethod("critical", boolean.class).invoke(null, true);
        MethodHandle fill = libc("memset", FunctionDescriptor.ofVoid(ADDRESS, JAVA_INT, JAVA_LONG), critical);
        long sum = 0;
        for (int i = 0; i < 20_000; i++) {
            byte[] bytes = new byte[64];
            fill.invokeExact(MemorySegment.ofArray(bytes).asSlice(3), i, 2L);
            sum += bytes[2] + bytes[3] + bytes[4] + bytes[5];
        }
        System.out.println("filled " + sum);
    }

    static Arena oneShot;

    static MemorySegment closeOwnArena() {
        oneShot.close();
        return MemorySegment.ofArray(new long[] {0, 42});
    }

    static void upcalls() throws Throwable {
        MemorySegment numbers = ARENA.allocate(24, 4).copyFrom(MemorySegment.ofArray(new int[] {5, -1, 9, 2, 7, 0}));
        try (Arena arena = Arena.ofConfined()) {
            libc("qsort", FunctionDescriptor.ofVoid(ADDRESS, JAVA_LONG, JAVA_LONG, ADDRESS))
                    .invoke(numbers, 6L, 4L, stub("compare", FunctionDescriptor.of(JAVA_INT, ADDRESS, ADDRESS), arena));
        }
        System.out.println(Arrays.toString(numbers.toArray(JAVA_INT)));
        System.out.println(roundTrip("narrow", FunctionDescriptor.of(JAVA_BYTE, JAVA_INT)).invoke(0x1fe));
        System.out.println(roundTrip("many", FunctionDescriptor.of(JAVA_FLOAT, JAVA_BYTE, JAVA_SHORT, JAVA_CHAR, JAVA_INT, JAVA_LONG, JAVA_BOOLEAN,
                JAVA_FLOAT, JAVA_DOUBLE, JAVA_BYTE, JAVA_LONG, JAVA_DOUBLE, JAVA_DOUBLE, JAVA_DOUBLE, JAVA_DOUBLE, JAVA_DOUBLE, JAVA_DOUBLE,
                JAVA_FLOAT, JAVA_DOUBLE, JAVA_SHORT))
                .invoke((byte) -1, (short) -2, '\uffff', -4, -5L, true, 1.5f, 2.5, (byte) -9, 1L << 50, 1., 2., 3., 4., 5., 6., 7.25f, 8., (short) -7));

        FunctionDescriptor givesPair = FunctionDescriptor.of(MemoryLayout.structLayout(JAVA_DOUBLE, JAVA_LONG));
        long address = stub("closeOwnArena", givesPair, oneShot = Arena.ofShared()).address();
        System.out.println(((MemorySegment) LINKER.downcallHandle(MemorySegment.ofAddress(address), givesPair).invoke(ARENA)).get(JAVA_LONG, 8));

        MemorySegment id = ARENA.allocate(8, 8), start = stub("onNativeThread", FunctionDescriptor.of(ADDRESS, ADDRESS), ARENA);
        int before = Thread.getAllStackTraces().size();
        libc("pthread_create", FunctionDescriptor.ofVoid(ADDRESS, ADDRESS, ADDRESS, ADDRESS)).invoke(id, MemorySegment.NULL, start, id);
        libc("pthread_join", FunctionDescriptor.ofVoid(JAVA_LONG, ADDRESS)).invoke(id.get(JAVA_LONG, 0), MemorySegment.NULL);
        System.out.println("and has left: " + (Thread.getAllStackTraces().size() == before));
    }

    static float mixed(byte a, double b, char c, float d, long e, boolean f, double g, short h, double i, int j, double k, double l, double m, float n) {
        if (j % 5000 == 4999) System.gc();
        return (float) (a + 2 * b + 3 * c + 4 * d + 5 * e + (f ? 6 : 0) + 7 * g + 8 * h + 9 * i + j + 10 * k + 11 * l + 12 * m + 13 * n);
    }

    /** Compiled code takes a short cut where the handle is a constant, and all arguments fit in registers. */
    static class Constant {
        static final StructLayout FLOATS = MemoryLayout.structLayout(JAVA_FLOAT, JAVA_FLOAT);
        static final MethodHandle MIXED, NARROW, ECHO;
        static final MethodHandle LDEXP = libc("ldexp", FunctionDescriptor.of(JAVA_DOUBLE, JAVA_DOUBLE, JAVA_INT));
        static final MethodHandle CLOSE = libc("close", FunctionDescriptor.of(JAVA_INT, JAVA_INT), Linker.Option.captureCallState("errno"));
        static final MethodHandle PRINT = libc("snprintf", FunctionDescriptor.ofVoid(ADDRESS, JAVA_LONG, ADDRESS, JAVA_DOUBLE, JAVA_INT), Linker.Option.firstVariadicArg(3));

        static {
            try {
                MIXED = roundTrip("mixed", FunctionDescriptor.of(JAVA_FLOAT, JAVA_BYTE, JAVA_DOUBLE, JAVA_CHAR, JAVA_FLOAT, JAVA_LONG, JAVA_BOOLEAN,
                        JAVA_DOUBLE, JAVA_SHORT, JAVA_DOUBLE, JAVA_INT, JAVA_DOUBLE, JAVA_DOUBLE, JAVA_DOUBLE, JAVA_FLOAT));
                NARROW = roundTrip("narrow", FunctionDescriptor.of(JAVA_BYTE, JAVA_INT));
                ECHO = roundTrip("echo", FunctionDescriptor.of(FLOATS, FLOATS));
            } catch (Exception e) {
                throw new AssertionError(e);
            }
        }

        static void call(Digest digest, int i, MemorySegment scratch, MemorySegment format) throws Throwable {
            int[] moving = {i};
            digest.add((float) MIXED.invokeExact((byte) i, i / 2., (char) -i, i / 3f, -i * 5L, i % 3 == 0, 1., (short) -i, 2., i, 3., 4., 5., -i / 7f));
            digest.add(moving[0]).add((byte) NARROW.invokeExact(i)).add((double) LDEXP.invokeExact(i / 3., i % 9));
            scratch.set(JAVA_INT, 0, 0);
            digest.add((int) CLOSE.invokeExact(scratch, -1)).add(scratch.get(JAVA_INT, 0));
            PRINT.invokeExact(scratch, 16L, format, i / 4., i);
            digest.add(((MemorySegment) ECHO.invokeExact((SegmentAllocator) ARENA, scratch.asSlice(0, 8))).get(JAVA_LONG, 0));
        }
    }

    public static void main(String[] args) throws Throwable {
        MemorySegment word = text("rapid");
        long total = 0;
        for (int i = 0; i < 50_000; i++) total += (long) STRLEN.invokeExact(word);
        System.out.println(total + " " + libc("ldexp", FunctionDescriptor.of(JAVA_DOUBLE, JAVA_DOUBLE, JAVA_INT)).invoke(1.5, 4));
        Digest digest = new Digest();
        MemorySegment scratch = ARENA.allocate(16, 8), format = text("%.2f %d");
        for (int i = 0; i < 10_000; i++) Constant.call(digest, i, scratch, format);
        digest.print("constant handles");
        structures();
        variadicAndErrno();
        criticalWithHeapAccess();
        upcalls();
    }
}
