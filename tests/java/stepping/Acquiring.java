// flags: -Xbatch -XX:CompileOnly=Acquiring::await*
import java.lang.invoke.VarHandle;
import java.util.function.ToIntFunction;
import rapidan.Collector;

/** Compiled code reads a plain field again after each way of acquiring, though it has read it before the store. */
public class Acquiring {
    static final long FLAG = Raw.UNSAFE.objectFieldOffset(Raw.field(Acquiring.class, "flag"));

    volatile int flag;
    int data;

    static int awaitVolatile(Acquiring box) {
        for (;;) {
            int flag = box.flag, data = box.data;
            if (flag != 0) return data;
        }
    }

    static int awaitUnsafe(Acquiring box) {
        for (;;) {
            int flag = Raw.UNSAFE.getIntVolatile(box, FLAG), data = box.data;
            if (flag != 0) return data;
        }
    }

    static int awaitFence(Acquiring box) {
        for (;;) {
            int flag = Raw.UNSAFE.getInt(box, FLAG);
            VarHandle.acquireFence();
            int data = box.data;
            if (flag != 0) return data;
        }
    }

    /** A stack is read at a poll, so the reader is in its loop before the store. */
    static void passMessage(String name, ToIntFunction<Acquiring> await) throws InterruptedException {
        Acquiring box = new Acquiring();
        Thread reader = Threads.start(name, () -> Expect.that(await.applyAsInt(box) == 1, name, "kept an earlier load"));
        while (!java.util.Arrays.toString(reader.getStackTrace()).contains(name)) Thread.sleep(1);
        box.data = 1;
        box.flag = 1;
        reader.join();
    }

    static void check(String name, ToIntFunction<Acquiring> await) throws InterruptedException {
        passMessage(name, await);
        Collector.compile(Acquiring.class, name);
        passMessage(name, await);
    }

    public static void main(String[] args) throws InterruptedException {
        check("awaitVolatile", Acquiring::awaitVolatile);
        check("awaitUnsafe", Acquiring::awaitUnsafe);
        check("awaitFence", Acquiring::awaitFence);
        Expect.done();
    }
}
