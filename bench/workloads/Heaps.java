import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.CountDownLatch;

/**
 * A server that runs flat out, on heaps of several shapes: Heaps SHAPE. The slowest request shows any stall, whether or not
 * the VM calls it a pause.
 */
public class Heaps {
    /** About 190 bytes, in five objects. */
    static final class Entry {
        final String name;
        final int[] numbers = new int[16];
        final Entry[] links = new Entry[2];
        Object note;

        Entry(long id) {
            name = Long.toString(id);
            Arrays.fill(numbers, (int) id);
        }
    }

    interface Server {
        long serve(int request);
    }

    /** What every request does. Returns the one entry that it might keep. */
    static Entry makePage(int request, int size) {
        Entry[] page = new Entry[size];
        for (int i = 0; i < size; i++) page[i] = new Entry(request * 31L + i);
        return page[request % size];
    }

    /** A cache of which one request in eight replaces an entry. */
    static Server cache(int size) {
        Map<Integer, Entry> cache = new HashMap<>();
        for (int key = 0; key < size; key++) cache.put(key, new Entry(key));
        SplittableRandom random = new SplittableRandom(1);
        return request -> {
            Entry made = makePage(request, 40);
            if (request % 8 == 0) cache.put(random.nextInt(size), made);
            return cache.get(random.nextInt(size)).numbers[3] + made.name.length();
        };
    }

    /** Everything lives to middle age. */
    static Server queue(int length) {
        ArrayDeque<Entry> queue = new ArrayDeque<>();
        return request -> {
            long sum = 0;
            for (int i = 0; i < 10; i++) {
                queue.add(new Entry(request * 31L + i));
                if (queue.size() > length) sum += queue.remove().name.length();
            }
            return sum;
        };
    }

    /** Old objects all over the heap are made to point at new ones. */
    static Server scattered(int size) {
        Entry[] entries = new Entry[size];
        Arrays.setAll(entries, Entry::new);
        SplittableRandom random = new SplittableRandom(1);
        return request -> {
            for (int i = 0; i < 10; i++) entries[random.nextInt(size)].note = new long[] {request};
            return makePage(request, 10).name.length();
        };
    }

    static long slowestNanos, check;

    static void serve(Server server, int requests) {
        long sum = 0, slowest = 0;
        for (int request = 0; request < requests; request++) {
            long before = System.nanoTime();
            sum += server.serve(request);
            slowest = Math.max(slowest, System.nanoTime() - before);
        }
        synchronized (Heaps.class) {
            check += sum;
            slowestNanos = Math.max(slowestNanos, slowest);
        }
    }

    static void startSleepers(int count) {
        CountDownLatch never = new CountDownLatch(1);
        for (int i = 0; i < count; i++) {
            Thread sleeper = new Thread(() -> {
                try {
                    never.await();
                } catch (InterruptedException e) {
                    throw new IllegalStateException(e);
                }
            });
            sleeper.setDaemon(true);
            sleeper.start();
        }
    }

    static void measure(int serverCount, int requests, java.util.function.Supplier<Server> servers) throws Exception {
        List<Thread> threads = new ArrayList<>();
        for (int i = 0; i < serverCount; i++) {
            Server server = servers.get();
            threads.add(new Thread(() -> serve(server, requests)));
        }
        long start = System.nanoTime();
        threads.forEach(Thread::start);
        for (Thread thread : threads) thread.join();
        System.out.println("metric work_ms " + (System.nanoTime() - start) / 1e6);
        System.out.println("metric slowest_ms " + slowestNanos / 1e6);
        System.out.println("check " + check);
    }

    public static void main(String[] args) throws Exception {
        switch (args[0]) {
            case "large" -> measure(1, 3_000_000, () -> cache(5_000_000));
            case "tight" -> measure(1, 1_500_000, () -> cache(1_100_000));
            case "crowded" -> measure(1, 1_000_000, () -> cache(1_020_000));
            case "queue" -> measure(1, 3_000_000, () -> queue(600_000));
            case "scattered" -> measure(1, 1_500_000, () -> scattered(1_000_000));
            case "busy" -> measure(32, 30_000, () -> cache(15_000));
            case "sleepers" -> {
                startSleepers(3000);
                measure(1, 700_000, () -> cache(200_000));
            }
            default -> throw new IllegalArgumentException("there is no shape " + args[0]);
        }
    }
}
