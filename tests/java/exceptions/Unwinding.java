/** Hot throws through many frames: the right handler runs, with the right locals, and monitors are released. */
public class Unwinding {
    static class Shallow extends RuntimeException { Shallow() { super(null, null, false, false); } }
    static class First extends Shallow {}
    static class Second extends Shallow {}
    static class Third extends Second {}

    static final Object LOCK = new Object();
    static int finallies;

    static synchronized int raise(int kind) {
        switch (kind) {
            case 0: throw new First();
            case 1: throw new Second();
            case 2: throw new Third();
            case 3: throw new Shallow();
            default: return kind;
        }
    }

    static int descend(int depth, int kind) {
        long before = depth * 3L;
        double progress = 0.5;
        try {
            synchronized (LOCK) {
                progress += depth;
                int result = depth == 0 ? raise(kind) : descend(depth - 1, kind);
                progress = -1;
                return result + raise(kind + 4);
            }
        } catch (Third e) {
            if (depth < 2) throw new First();
            return (int) (before + progress);
        } catch (First | Second e) {
            if (depth % 3 != 2) throw e;
            return (int) (before * progress);
        } finally {
            finallies++;
        }
    }

    public static void main(String[] args) {
        Digest digest = new Digest();
        for (int i = 0; i < 30_000; i++) {
            try {
                digest.add(descend(i % 7, i % 5));
            } catch (Shallow e) {
                digest.add(e.getClass().getName().length());
            }
        }
        digest.add(finallies).print("results");
        System.out.println(Thread.holdsLock(LOCK));
        System.out.println(Thread.holdsLock(Unwinding.class));
    }
}
