import java.util.concurrent.locks.ReentrantReadWriteLock;

/** The library's locks are left consistent wherever a stack overflows: their critical methods get to finish. */
public class LocksAtStackEnd {
    static final ReentrantReadWriteLock[] LOCKS = new ReentrantReadWriteLock[200];
    static int usedCount;

    static void lockOneAtEachOfTheLastDepths() {
        try {
            lockOneAtEachOfTheLastDepths();
        } catch (StackOverflowError bottom) {
            // The way back starts here.
        }
        try {
            if (usedCount < LOCKS.length) LOCKS[usedCount++].readLock().lock();
        } catch (StackOverflowError refused) {
            // Either outcome is right, if it is whole.
        }
    }

    public static void main(String[] args) throws Exception {
        // A second reader is counted in a ThreadLocal, after the lock's own count has gone up.
        for (int i = 0; i < LOCKS.length; i++) (LOCKS[i] = new ReentrantReadWriteLock()).readLock().lock();
        Threads.together(1, index -> { LOCKS[0].readLock().lock(); LOCKS[0].readLock().unlock(); });
        Threads.together(1, index -> {
            lockOneAtEachOfTheLastDepths();
            for (ReentrantReadWriteLock lock : LOCKS) if (lock.getReadHoldCount() > 0) lock.readLock().unlock();
        });
        int stuckCount = 0;
        for (ReentrantReadWriteLock lock : LOCKS) stuckCount += lock.getReadLockCount() - 1;
        System.out.println("readers that nobody can release: " + stuckCount);
    }
}
