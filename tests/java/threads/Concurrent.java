import java.util.List;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.concurrent.locks.*;
import java.util.stream.IntStream;

/** java.util.concurrent under contention, while its nodes move (hazards 7, 8). */
public class Concurrent {
    record Link(int value, Link next) {}

    static class Fibonacci extends RecursiveTask<Integer> {
        final int n;
        Fibonacci(int n) { this.n = n; }

        protected Integer compute() {
            if (n < 2) return n;
            ForkJoinTask<Integer> first = new Fibonacci(n - 1).fork();
            return new Fibonacci(n - 2).compute() + first.join();
        }
    }

    static long guarded;

    public static void main(String[] args) throws Exception {
        var map = new ConcurrentHashMap<Integer, Integer>();
        var ordered = new ConcurrentSkipListSet<Integer>();
        var queue = new ConcurrentLinkedQueue<Integer>();
        var stack = new AtomicReference<Link>();
        var taken = new LongAdder();
        var lock = new ReentrantReadWriteLock();
        var barrier = new CyclicBarrier(4);
        Threads.together(4, index -> {
            for (int i = 0; i < 8_000; i++) {
                int value = i;
                map.merge(i % 1_000, 1, Integer::sum);
                ordered.add(i * index % 5_000);
                queue.add(i);
                taken.add(queue.remove());
                stack.updateAndGet(top -> new Link(value, top));
                lock.writeLock().lock();
                guarded++;
                lock.writeLock().unlock();
                if (i % 2_000 == 0 && barrier.await() == 0) System.gc();
            }
        });
        long linked = 0;
        for (Link link = stack.get(); link != null; link = link.next) linked += link.value;
        System.out.println(List.of(map.size(), map.get(7), ordered.size(), taken, linked, guarded));

        ScheduledExecutorService pool = Executors.newScheduledThreadPool(3);
        Show.value("scheduled", () -> pool.schedule(() -> "late", 5, TimeUnit.MILLISECONDS).get());
        Show.value("futures", () -> CompletableFuture.supplyAsync(() -> 6, pool).thenCombine(CompletableFuture.supplyAsync(() -> 7), (a, b) -> a * b).get());
        Show.kind("failed task", () -> pool.submit(() -> 1 / args.length).get());
        Show.kind("timeout", () -> new FutureTask<>(() -> 1).get(5, TimeUnit.MILLISECONDS));
        pool.shutdown();
        Show.value("terminated", () -> pool.awaitTermination(1, TimeUnit.MINUTES));
        Show.value("fork and join", () -> new ForkJoinPool(3).invoke(new Fibonacci(19)));
        Show.value("parallel stream", () -> IntStream.range(0, 50_000).parallel().mapToObj(Integer::toString).mapToLong(String::length).sum());
    }
}
