import java.io.*;
import java.util.*;
import java.util.function.IntUnaryOperator;

/** Serialization builds objects without their constructors, and hashes what reflection tells it about a class. */
public class Serialization {
    static class Plain { int fromConstructor = 7; }
    enum Mode { ON }
    record Pair(String name, long[] values) implements Serializable {}

    static class Node extends Plain implements Serializable {
        static final List<String> NEEDS_AN_INITIALIZER = new ArrayList<>();
        final double weight;
        transient int dropped = 9;
        Node next = this;
        Object payload;

        Node(double weight, Object payload) { this.weight = weight; this.payload = payload; fromConstructor = 0; }
    }

    @SuppressWarnings("unchecked")
    static <T> T roundTrip(T object) throws Exception {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) { out.writeObject(object); }
        System.out.println(bytes.size() + " bytes, " + Arrays.hashCode(bytes.toByteArray()));
        return (T) new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
    }

    public static void main(String[] args) throws Exception {
        Node node = roundTrip(new Node(1.5, new TreeMap<>(Map.of("mode", Mode.ON, "type", int[].class))));
        System.out.println(node.weight + " " + node.dropped + " " + node.fromConstructor + " " + (node.next == node) + " " + node.payload);
        System.out.println(roundTrip(new Pair("pair", new long[] {3})).values[0]);
        int captured = args.length + 2;
        System.out.println(roundTrip((IntUnaryOperator & Serializable) x -> x * captured).applyAsInt(21));
        System.out.println(ObjectStreamClass.lookup(Node.class).getSerialVersionUID());
        Show.value("not serializable", () -> roundTrip(new Plain()));
    }
}
