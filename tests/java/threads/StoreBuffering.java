// flags: -Xbatch
import java.lang.invoke.VarHandle;
import java.util.concurrent.atomic.AtomicInteger;
import sun.misc.Unsafe;

/** Two threads each store, fence and load the other's word: by no route may both miss the store, as x86 would let them. */
public class StoreBuffering {
    static final int ROUNDS = 20, PAIRS = 2000;

    /** Wide enough for a cache line of its own, so that a store to it is slow. */
    static class Word {
        volatile int value;
        int seen;
        long a, b, c, d, e, f, g;
    }

    interface Route { int storeThenLoad(Word mine, Word theirs); }

    static final Unsafe UNSAFE = Raw.UNSAFE;
    static final long VALUE = UNSAFE.objectFieldOffset(Raw.field(Word.class, "value"));

    static void count(String name, Route route) throws InterruptedException {
        Word[][] words = new Word[2][ROUNDS * PAIRS];
        for (Word[] side : words) java.util.Arrays.setAll(side, i -> new Word());
        AtomicInteger arrived = new AtomicInteger();
        Threads.together(2, side -> {
            for (int i = 0; i < ROUNDS * PAIRS; i++) {
                // A wait that ends, so that threads that share a processor do not crawl.
                arrived.incrementAndGet();
                for (int spins = 0; arrived.get() < 2 * (i + 1) && (i % PAIRS == 0 || spins < 50); spins++) Thread.onSpinWait();
                words[side][i].seen = route.storeThenLoad(words[side][i], words[1 - side][i]);
            }
        });
        int forbidden = 0;
        for (int i = 0; i < ROUNDS * PAIRS; i++) forbidden += words[0][i].seen + words[1][i].seen == 0 ? 1 : 0;
        System.out.println(name + ": both missed the other's store " + forbidden + " times");
    }

    public static void main(String[] args) throws InterruptedException {
        count("volatile", (mine, theirs) -> {
            mine.value = 1;
            return theirs.value;
        });
        count("Unsafe", (mine, theirs) -> {
            UNSAFE.putIntVolatile(mine, VALUE, 1);
            return theirs.value;
        });
        count("fullFence", (mine, theirs) -> {
            UNSAFE.putInt(mine, VALUE, 1);
            VarHandle.fullFence();
            return theirs.value;
        });
    }
}
