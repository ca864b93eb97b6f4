// flags: -Xbatch -XX:+IgnoreUnrecognizedVMOptions -XX:+StressClassUnloading
import java.util.concurrent.CountDownLatch;

/** A loop that has read a mirror once, ahead of it, goes on asking about its class after the field has let go. */
public class HoistedMirror {
    public static class Guest {}

    static Class<?> type;
    static volatile boolean hasEnded;

    static void spinWhileNoInterface(long turns) {
        for (long i = 0; i < turns && !type.isInterface(); i++) {}
    }

    public static void main(String[] args) throws Exception {
        type = new Isolated("HoistedMirror$Guest").loadClass("HoistedMirror$Guest");
        for (int i = 0; i < 20_000; i++) spinWhileNoInterface(3);
        CountDownLatch started = new CountDownLatch(1);
        Thread spinner = new Thread(() -> {
            started.countDown();
            spinWhileNoInterface(Long.MAX_VALUE);
            hasEnded = true;
        });
        spinner.setDaemon(true);
        spinner.start();
        started.await();
        while (!hasEnded && !spinner.getStackTrace()[0].getMethodName().endsWith("Interface")) Thread.yield();
        type = String.class;
        for (int i = 0; i < 3; i++) System.gc(); // The flag has what is unloaded overwritten.
        System.out.println("took a class for an interface: " + hasEnded);
    }
}
