import java.io.*;
import java.util.concurrent.CyclicBarrier;

/** SIGQUIT prints a thread dump, with locks and deadlocks, and the program goes on. */
public class ThreadDumps {
    public static class Stuck {
        static Thread lockInTurn(String name, Object first, Object second, CyclicBarrier barrier) {
            return Threads.start(name, () -> {
                synchronized (first) {
                    barrier.await();
                    synchronized (second) { System.out.println("not reached"); }
                }
            });
        }

        public static void main(String[] args) throws Exception {
            CyclicBarrier barrier = new CyclicBarrier(2);
            Thread left = lockInTurn("left", "a", Stuck.class, barrier), right = lockInTurn("right", Stuck.class, "a", barrier);
            Threads.await(left, Thread.State.BLOCKED);
            Threads.await(right, Thread.State.BLOCKED);
            System.out.println("ready");
            System.exit(System.in.read());
        }
    }

    public static void main(String[] args) throws Exception {
        String launcher = ProcessHandle.current().info().command().get();
        Process child = new ProcessBuilder(launcher, "-cp", System.getProperty("java.class.path"), "ThreadDumps$Stuck").start();
        BufferedReader output = child.inputReader();
        System.out.println(output.readLine());
        new ProcessBuilder("sh", "-c", "kill -QUIT " + child.pid()).start().waitFor();

        boolean isShown = false;
        String line;
        while (!(line = output.readLine()).startsWith("Found 1")) {
            isShown = line.matches("\"(left|right)\" #.*") || isShown && !line.isEmpty();
            if (isShown && !line.matches(".*(\\$\\$Lambda|runWith).*")) System.out.println(line.replaceAll("#.* nid=\\w+| +\\[.*|<0x\\p{XDigit}{16}>", ""));
            if (line.contains("which is held by")) System.out.println(line);
        }
        System.out.println(line);
        child.getOutputStream().write(7);
        child.getOutputStream().close();
        System.out.println("exit " + child.waitFor());
    }
}
