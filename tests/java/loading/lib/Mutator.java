import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;

/** Makes small random changes to one class file. */
public final class Mutator {
    public record Mutant(byte[] bytes, int at, String role, String change) {}

    private static final String LETTERS = "./;[<>()$ -0IJLVZ\0\u0080\u00c0\u00e0";

    public final byte[] original;
    public final Anatomy anatomy;
    private final Map<String, List<Anatomy.Number>> byRole = new TreeMap<>();
    private final List<String> roles;

    public Mutator(byte[] original) {
        this.original = original;
        anatomy = new Anatomy(original);
        for (Anatomy.Number number : anatomy.numbers) byRole.computeIfAbsent(number.role(), role -> new ArrayList<>()).add(number);
        roles = List.copyOf(byRole.keySet());
    }

    public Mutant mutate(Random random) {
        return switch (random.nextInt(10)) {
            case 0 -> changeNumber(random, anyByteOf(random, pick(random, anatomy.numbers)));
            case 1, 2 -> changeTable(random, pick(random, anatomy.tables));
            case 3, 4 -> changeNumber(random, pick(random, byRole.getOrDefault("opcode", anatomy.numbers)));
            default -> changeNumber(random, pick(random, byRole.get(pick(random, roles))));
        };
    }

    private static <T> T pick(Random random, List<T> choices) { return choices.get(random.nextInt(choices.size())); }

    private static Anatomy.Number anyByteOf(Random random, Anatomy.Number number) {
        return new Anatomy.Number(number.role() + " in part", number.at() + random.nextInt(number.width()), 1);
    }

    private Mutant changeNumber(Random random, Anatomy.Number number) {
        byte[] bytes = original.clone();
        int old = Anatomy.read(original, number);
        Anatomy.write(bytes, number, otherValue(random, number, old));
        return new Mutant(bytes, number.at(), number.role(), "from " + old + " to " + Anatomy.read(bytes, number));
    }

    private int otherValue(Random random, Anatomy.Number number, int old) {
        if (number.role().equals("letter")) return LETTERS.charAt(random.nextInt(LETTERS.length()));
        if (number.role().equals("opcode") && random.nextBoolean()) {
            int alike = Anatomy.LENGTHS.indexOf(Anatomy.LENGTHS.charAt(old), random.nextInt(Anatomy.LENGTHS.length()));
            if (alike >= 0) return alike;
        }
        return switch (random.nextInt(number.role().endsWith("flags") ? 2 : 8)) {
            case 0 -> old ^ 1 << random.nextInt(8 * number.width());
            case 1, 2, 3 -> Anatomy.read(original, pick(random, byRole.getOrDefault(number.role(), anatomy.numbers)));
            case 4 -> random.nextInt(3) - 1;
            default -> old + (random.nextBoolean() ? 1 : -1) * (1 + random.nextInt(4));
        };
    }

    /** Drops an entry, repeats it, or moves it to the end; the count and the lengths around it stay true. */
    private Mutant changeTable(Random random, Anatomy.Table table) {
        int entry = random.nextInt(table.bounds().size() - 1), how = random.nextInt(3);
        int start = table.bounds().get(entry), end = table.bounds().get(entry + 1), last = table.bounds().get(table.bounds().size() - 1);
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        out.write(original, 0, how == 2 ? end : start);
        out.write(original, end, last - end);
        if (how > 0) out.write(original, start, end - start);
        out.write(original, last, original.length - last);
        byte[] bytes = out.toByteArray();
        Anatomy.write(bytes, table.count(), Anatomy.read(bytes, table.count()) + how - 1);
        for (Anatomy.Number length : table.lengths()) Anatomy.write(bytes, length, Anatomy.read(bytes, length) + bytes.length - original.length);
        return new Mutant(bytes, start, table.count().role(), List.of("dropped", "moved", "repeated").get(how));
    }
}
