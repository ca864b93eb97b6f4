import java.net.*;
import java.nio.ByteBuffer;
import java.nio.channels.*;
import java.util.concurrent.Semaphore;
import sun.misc.Signal;

/** Sockets of its own on the loopback interface, child processes, and a signal sent to itself. */
public class SocketsAndProcesses {
    static void echo() throws Exception {
        try (ServerSocketChannel server = ServerSocketChannel.open().bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0)); Selector selector = Selector.open()) {
            Thread client = Threads.start("client", () -> {
                try (Socket socket = new Socket(Proxy.NO_PROXY)) {
                    socket.connect(server.getLocalAddress());
                    socket.getOutputStream().write('a');
                    System.out.println("echoed " + new String(socket.getInputStream().readAllBytes()));
                }
            });
            try (SocketChannel peer = server.accept()) {
                peer.configureBlocking(false).register(selector, SelectionKey.OP_READ);
                selector.select();
                System.gc();
                ByteBuffer buffer = ByteBuffer.allocate(8);
                peer.read(buffer);
                peer.write(buffer.flip());
                peer.shutdownOutput();
                client.join();
            }
            Thread blocked = Threads.start("blocked", () -> {
                try {
                    server.accept();
                } catch (ClosedChannelException e) {
                    System.out.println("closing ends a blocked accept");
                }
            });
            System.gc();
            server.close();
            blocked.join();
        }
    }

    public static void main(String[] args) throws Exception {
        echo();
        Process child = new ProcessBuilder("sh", "-c", "read line; echo \"got $line\"; exit 3").start();
        child.getOutputStream().write("this\n".getBytes());
        child.getOutputStream().close();
        System.out.println(child.inputReader().readLine() + " " + child.waitFor());
        Process sleeper = new ProcessBuilder("sleep", "60").start();
        sleeper.toHandle().destroy();
        System.out.println("terminated: " + sleeper.onExit().get().exitValue());
        Show.kind("no such program", () -> new ProcessBuilder("./no-such-program").start());

        Semaphore received = new Semaphore(0);
        Signal.handle(new Signal("USR1"), signal -> { System.out.println("handled " + signal); received.release(); });
        Signal.raise(new Signal("USR1"));
        received.acquire();
    }
}
