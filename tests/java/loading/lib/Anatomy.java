import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Where each number and each table of a well-formed class file is. */
public final class Anatomy {
    /** Numbers of the same role can stand in for each other. */
    public record Number(String role, int at, int width) {}

    /** `bounds` has where each entry starts, and where the last ends. `lengths` are those of the attributes around it. */
    public record Table(Number count, List<Integer> bounds, List<Number> lengths) {}

    /** Of each instruction; 0 if it varies. */
    public static final String LENGTHS = "111111111111111123233222221111111111111111111111111111222221111111111111111111111111111111"
            + "1111111111111111111111111111111111111111113111111111111111111113333333333333333200111111333333355323113311043355";
    private static final int IFEQ = 153, JSR = 168, RET = 169, TABLESWITCH = 170, WIDE = 196, IINC = 132, IFNULL = 198;

    public final List<Number> numbers = new ArrayList<>();
    public final List<Table> tables = new ArrayList<>();
    /** The code and handlers of each method that can go back to an earlier instruction. */
    public final Set<ByteBuffer> loops = new HashSet<>();

    /** The name of the innermost attribute around each byte; "constants" in the pool; else null. */
    public final String[] places;

    private final byte[] bytes;
    private final Map<Integer, String> texts = new HashMap<>();
    private final Deque<Number> lengths = new ArrayDeque<>();
    private int at = 4, constantIndex = 1;
    private final boolean isThorough;
    private boolean isInMethods, goesBack;

    public Anatomy(byte[] bytes) { this(bytes, true); }

    /** For any file that a VM has verified: its attributes but Code may hold anything. */
    public static Set<ByteBuffer> loopsOf(byte[] bytes) { return new Anatomy(bytes, false).loops; }

    private Anatomy(byte[] bytes, boolean isThorough) {
        this.bytes = bytes;
        this.isThorough = isThorough;
        places = new String[bytes.length];
        take("minor version", "major version");
        for (int count = take("constant count"); constantIndex < count; constantIndex++) constant();
        Arrays.fill(places, 8, at, "constants");
        take("class flags", "class", "class");
        table("interfaces", () -> take("class"));
        table("fields", () -> declaration("field flags", "field name", "field type"));
        isInMethods = true;
        table("methods", () -> declaration("method flags", "method name", "method type"));
        isInMethods = false;
        declaration();
    }

    public static int read(byte[] bytes, Number number) {
        int value = 0;
        for (int i = 0; i < number.width; i++) value = value << 8 | bytes[number.at + i] & 0xff;
        return value;
    }

    public static void write(byte[] bytes, Number number, int value) {
        for (int i = number.width - 1; i >= 0; i--, value >>= 8) bytes[number.at + i] = (byte) value;
    }

    private int take(int width, String role) {
        numbers.add(new Number(role, at, width));
        at += width;
        return read(bytes, latest());
    }

    /** Two bytes for each role. Returns the last. */
    private int take(String... roles) {
        int value = 0;
        for (String role : roles) value = take(2, role);
        return value;
    }

    private Number latest() { return numbers.get(numbers.size() - 1); }

    private void table(String name, Runnable entry) {
        int count = take(name);
        Table table = new Table(latest(), new ArrayList<>(List.of(at)), List.copyOf(lengths));
        for (int i = 0; i < count; i++) {
            entry.run();
            table.bounds.add(at);
        }
        if (count > 0) tables.add(table);
    }

    private void constant() {
        switch (take(1, "tag")) {
            case 1 -> {
                int length = take("text length");
                texts.put(constantIndex, new String(bytes, at, length, StandardCharsets.ISO_8859_1));
                for (int i = 0; isThorough && i < length; i++) take(1, "letter");
                if (!isThorough) at += length;
            }
            case 3, 4 -> take(4, "number");
            case 5, 6 -> {
                take(4, "number");
                take(4, "number");
                constantIndex++;
            }
            case 7 -> take("class name");
            case 8 -> take("string");
            case 9 -> take("class", "field signature");
            case 10, 11 -> take("class", "method signature");
            case 12 -> take("member name", "member type");
            case 15 -> {
                take(1, "handle kind");
                take("member");
            }
            case 16 -> take("method type");
            default -> take("bootstrap", "method signature");
        }
    }

    private void declaration(String... roles) {
        take(roles);
        table("attributes", this::attribute);
    }

    private void attribute() {
        String name = texts.get(take("attribute name"));
        int end = take(4, "attribute length") + at;
        boolean isRead = isThorough || name.equals("Code") && isInMethods && lengths.isEmpty();
        Arrays.fill(places, at - 6, end, name);
        lengths.push(latest());
        if (isRead) switch (name) {
            case "Code" -> code();
            case "StackMapTable" -> table(name, this::frame);
            case "LineNumberTable" -> table(name, () -> take("bci", "line"));
            case "LocalVariableTable", "LocalVariableTypeTable" -> table(name, () -> take("bci", "range", "field name", "field type", "slots"));
            case "Exceptions", "NestMembers", "PermittedSubclasses" -> table(name, () -> take("class"));
            case "InnerClasses" -> table(name, () -> take("class", "class", "inner name", "class flags"));
            case "BootstrapMethods" -> table(name, () -> {
                take("handle");
                table("static arguments", () -> take("constant"));
            });
            case "Record" -> table(name, () -> declaration("field name", "field type"));
            case "NestHost" -> take("class");
            case "EnclosingMethod" -> take("class", "method signature");
            case "ConstantValue" -> take("constant");
            default -> {
                while (at < end) take(1, name);
            }
        }
        lengths.pop();
        at = end;
    }

    private void code() {
        take("slots", "slots");
        int length = take(4, "code length"), start = at;
        goesBack = false;
        while (at < start + length) instruction(start);
        table("handlers", () -> {
            int end = take("bci", "bci");
            goesBack |= take("bci") < end;
            take("class");
        });
        if (goesBack) loops.add(ByteBuffer.wrap(bytes, start, at - start));
        declaration();
    }

    private void instruction(int codeStart) {
        int length = LENGTHS.charAt(bytes[at] & 0xff) - '0', opcode = take(1, "opcode");
        if (opcode == WIDE) {
            if (take(1, "opcode") == IINC) take("local");
            else goesBack |= read(bytes, latest()) == RET;
            take("local");
        } else if (length == 0) {
            while ((at - codeStart) % 4 != 0) take(1, "padding");
            jump(4);
            int cases = opcode == TABLESWITCH ? 1 - take(4, "key") + take(4, "key") : take(4, "cases");
            for (int i = 0; i < cases; i++) {
                if (opcode != TABLESWITCH) take(4, "key");
                jump(4);
            }
        } else if (opcode >= IFEQ && opcode <= JSR || opcode >= IFNULL) {
            jump(length - 1);
        } else {
            goesBack |= opcode == RET;
            int end = at + length - 1;
            if (length > 2 && opcode != IINC) take("operand of " + opcode);
            while (at < end) take(1, "byte of " + opcode);
        }
    }

    private void jump(int width) { goesBack |= (short) take(width, "jump") <= 0; }

    private void frame() {
        int form = take(1, "frame form");
        if (form >= 247) take("frame offset");
        if (form == 255) {
            table("frame locals", this::frameType);
            table("frame operands", this::frameType);
        }
        int types = form >= 64 && form <= 247 ? 1 : form < 255 ? form - 251 : 0;
        for (int i = 0; i < types; i++) frameType();
    }

    private void frameType() {
        int kind = take(1, "frame type");
        if (kind >= 7) take(kind == 7 ? "class" : "bci");
    }
}
