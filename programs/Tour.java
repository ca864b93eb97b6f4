// flags: -Xmx256m
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntBinaryOperator;
import rapidan.lessons.PrivateLoader;

/**
 * Hot code is compiled, objects move under a running thread, and a plug-in is unloaded.
 *
 * <p>Best watched with -Xlog:gc,class+unload -XX:+PrintCompilation.
 */
public class Tour {
    /** The plug-in. Its compiled code embeds the address of SHADES, which the collector must keep up to date. */
    public static class Mandelbrot implements IntBinaryOperator {
        static final char[] SHADES = " .,:;-=+*#%@".toCharArray();

        @Override
        public int applyAsInt(int column, int row) {
            double startX = column / 26.0 - 2.1, startY = row / 7.0 - 1;
            double x = 0, y = 0;
            int steps = 0;
            for (; steps < 5_000 && x * x + y * y < 4; steps++) {
                double nextX = x * x - y * y + startX;
                y = 2 * x * y + startY;
                x = nextX;
            }
            return SHADES[Math.min(steps / 2, SHADES.length - 1)];
        }
    }

    static final class Account {
        long balance = 100;
    }

    static IntBinaryOperator plugin;
    static volatile boolean transferring, collected;

    public static void main(String[] args) throws Exception {
        System.out.println("\n== 1. A plug-in is loaded, gets hot, and is compiled");
        List<WeakReference<ClassLoader>> loaders = List.of(loadPlugin());
        System.out.print(draw());

        System.out.println("\n== 2. The collector moves objects while a thread writes to them");
        transferDuringCollection();

        System.out.println("\n== 3. The plug-in is dropped: its class and its machine code go");
        plugin = null;
        List<String> survivors = PrivateLoader.survivors(loaders);
        System.out.println("Plug-in loaders left: " + survivors.size());
    }

    static WeakReference<ClassLoader> loadPlugin() throws ReflectiveOperationException {
        PrivateLoader loader = new PrivateLoader("mandelbrot", "Tour$Mandelbrot");
        plugin = loader.newInstance();
        return new WeakReference<>(loader);
    }

    static String draw() {
        StringBuilder picture = new StringBuilder();
        for (int row = 0; row < 15; row++) {
            for (int column = 0; column < 72; column++) picture.append((char) plugin.applyAsInt(column, row));
            picture.append('\n');
        }
        return picture.toString();
    }

    static void transferDuringCollection() {
        Account[] accounts = openAmongGarbage(50_000);
        int identity = System.identityHashCode(accounts[0]);
        CompletableFuture<Void> teller = CompletableFuture.runAsync(() -> transfer(accounts));
        while (!transferring) Thread.yield();
        System.gc();
        collected = true;
        teller.join();
        // A write to an old copy of an account would show here as money made or lost.
        long total = Arrays.stream(accounts).mapToLong(account -> account.balance).sum();
        System.out.println(accounts.length + " accounts of 100 still hold " + total + " in all");
        System.out.println("The first one kept its identity hash: " + (System.identityHashCode(accounts[0]) == identity));
    }

    /** Leaves the accounts thinly spread, so that their regions are worth evacuating. */
    static Account[] openAmongGarbage(int count) {
        Account[] accounts = new Account[count];
        List<byte[]> paperwork = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            accounts[i] = new Account();
            paperwork.add(new byte[200]);
        }
        return accounts;
    }

    static void transfer(Account[] accounts) {
        transferring = true;
        for (int from = 0; !collected; from = (from + 1) % accounts.length) {
            accounts[from].balance--;
            accounts[from * 31 % accounts.length].balance++;
        }
    }
}
