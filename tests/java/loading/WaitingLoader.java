// jdks: 17
import java.util.concurrent.CountDownLatch;

/** A loader that gives up its lock with wait() is woken by the next thread that wants the class, which gets its result. */
public class WaitingLoader extends ClassLoader {
    public static class Wanted {}

    final CountDownLatch isAsleep = new CountDownLatch(1);
    int askedCount;

    @Override
    protected synchronized Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        if (!name.endsWith("Wanted")) return super.loadClass(name, resolve);
        askedCount++;
        isAsleep.countDown();
        try {
            wait();
        } catch (InterruptedException e) {
            throw new ClassNotFoundException(name, e);
        }
        byte[] bytes = Isolated.bytesOf(name);
        return defineClass(name, bytes, 0, bytes.length);
    }

    public static void main(String[] args) throws Exception {
        WaitingLoader loader = new WaitingLoader();
        Class<?>[] found = new Class<?>[3];
        Threads.together(found.length, index -> {
            if (index > 0) loader.isAsleep.await();
            found[index] = Class.forName("WaitingLoader$Wanted", false, loader);
        });
        System.out.println(loader.askedCount + " " + (found[0] == found[1] && found[1] == found[2]));
    }
}
