import com.sun.management.HotSpotDiagnosticMXBean;
import com.sun.tools.attach.VirtualMachine;
import java.io.*;
import java.lang.management.*;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.*;
import java.util.concurrent.locks.ReentrantLock;
import javax.management.*;
import javax.management.remote.*;

/** A server for tools to look at, which ends with its input; and the clients that look through JMX. */
public class Served {
    record Item(int number, String name, double[] weights, Item next) {}

    static final ReentrantLock LOCK = new ReentrantLock();
    static Item items;
    static Object loader, ballast;

    public static void agentmain(String options) { System.setProperty("agent", options); }

    static void fill() {
        try {
            while (true) ballast = new Object[] {ballast};
        } catch (OutOfMemoryError e) {
            return;
        }
    }

    static void serve(boolean isFull) throws IOException {
        for (int i = 0; i < 1234; i++) items = new Item(i, "item " + i, new double[] {i, -0.5}, items);
        try (URLClassLoader closed = new URLClassLoader("retired", new URL[0], null)) {
            loader = java.lang.reflect.Proxy.newProxyInstance(closed, new Class<?>[] {Runnable.class}, (proxy, method, arguments) -> null);
        }
        LOCK.lock();
        byte[] ready = "ready\n".getBytes();
        FileOutputStream out = new FileOutputStream(FileDescriptor.out);
        FileInputStream in = new FileInputStream(FileDescriptor.in);
        out.write(ready, 0, 0);
        in.available();
        if (isFull) fill();
        out.write(ready);
        in.read();
        ballast = null;
    }

    static void look(String address) throws Exception {
        try (JMXConnector connector = JMXConnectorFactory.connect(new JMXServiceURL(address))) {
            MBeanServerConnection beans = connector.getMBeanServerConnection();
            for (ObjectName name : beans.queryNames(null, null)) beans.getMBeanInfo(name);
            System.out.println(beans.getAttribute(new ObjectName("java.lang:type=Runtime"), "VmName"));
            ObjectName commands = new ObjectName("com.sun.management:type=DiagnosticCommand");
            Object histogram = beans.invoke(commands, "gcClassHistogram", new Object[] {null}, new String[] {String[].class.getName()});
            System.out.println(histogram.toString().lines().filter(line -> line.endsWith("Served$Item")).findFirst().get().trim().split(" +")[1]);
        }
    }

    public static void main(String[] args) throws Exception {
        switch (args[0]) {
            case "serve", "full" -> serve(args[0].equals("full"));
            case "exit" -> { // As soon as a dump has begun.
                for (int i = 0; i < 1_000_000; i++) ballast = new Object[] {ballast};
                var bean = ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
                Threads.start("dumper", () -> bean.dumpHeap(args[1], true));
                while (!new File(args[1]).exists()) Thread.onSpinWait();
                Runtime.getRuntime().halt(0);
            }
            case "crowd" -> Threads.together(8, index -> ballast = new byte[100 << 20]);
            case "look" -> look(args[1]);
            case "attach" -> {
                VirtualMachine other = VirtualMachine.attach(args[1]);
                other.loadAgent(args[2], "two words");
                System.out.println(other.getSystemProperties().get("agent") + ", " + other.getAgentProperties().get("sun.java.command"));
                look(other.startLocalManagementAgent());
            }
            case "dump" -> {
                HotSpotDiagnosticMXBean bean = ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
                for (int i = 0; i < 2; i++) Show.effect("dump", () -> bean.dumpHeap(args[1], true));
                bean.setVMOption("HeapDumpPath", "later.hprof");
                bean.setVMOption("HeapDumpOnOutOfMemoryError", "true");
                fill();
                ballast = null;
            }
            case "fork" -> {
                System.out.println(System.getProperty("java.vm.name") + " " + Runtime.version().feature());
                String java = System.getProperty("java.home") + "/bin/java";
                if (args.length == 1) new ProcessBuilder(java, "-cp", System.getProperty("java.class.path"), "Served", "fork", "again").inheritIO().start().waitFor();
            }
            default -> throw new IllegalArgumentException(args[0]);
        }
    }
}
