// flags: -Xmx128m
// jars: /usr/share/java/asm.jar
// args: 0 1000
import static org.objectweb.asm.Opcodes.*;

import java.lang.invoke.MethodHandles;
import java.lang.reflect.*;
import java.util.*;
import org.objectweb.asm.Label;

/**
 * Changes one thing in a valid class file, and then defines, links, reflects on and runs it. Each step must end as it
 * does on java. The arguments are the first seed and how many to try.
 */
public class MutatedClasses {
    static final String PREFIX = "Specimens$";
    static final int[] ANY_VERSION = {45, 48, 49, 50, 51, 52, 61, 61}, NEWEST = {61};
    static final Map<String, byte[]> FAMILY = new HashMap<>();

    /** `user` is the class whose test() exercises this one. */
    record Subject(String name, String user, int[] versions, Mutator mutator) {
        Subject(String name, String user, int... versions) { this(PREFIX + name, PREFIX + user, versions, new Mutator(FAMILY.get(PREFIX + name))); }
    }

    static byte[] subroutines() {
        return new Forge(V1_4, ACC_PUBLIC | ACC_SUPER, PREFIX + "Subroutines", Forge.OBJECT).constructor().test(code -> {
            Label start = new Label(), handler = new Label(), outer = new Label(), inner = new Label(), end = new Label();
            code.visitTryCatchBlock(start, handler, handler, null);
            code.visitLdcInsn("kept");
            code.visitVarInsn(ASTORE, 0);
            code.visitLabel(start);
            code.visitJumpInsn(JSR, outer);
            code.visitJumpInsn(GOTO, end);
            code.visitLabel(handler);
            code.visitVarInsn(ASTORE, 1);
            code.visitJumpInsn(JSR, outer);
            code.visitVarInsn(ALOAD, 1);
            code.visitInsn(ATHROW);
            code.visitLabel(outer);
            code.visitVarInsn(ASTORE, 2);
            code.visitJumpInsn(JSR, inner);
            code.visitVarInsn(RET, 2);
            code.visitLabel(inner);
            code.visitVarInsn(ASTORE, 300);
            code.visitVarInsn(RET, 300);
            code.visitLabel(end);
            code.visitVarInsn(ALOAD, 0);
        }).bytes();
    }

    static List<Subject> subjects() {
        FAMILY.put("Specimens", Isolated.bytesOf(Specimens.class.getName()));
        for (String name : "Mark Sized Base Plain Flow Shape Square Kind Modern Modern$Inner Modern$1".split(" "))
            FAMILY.put(PREFIX + name, Isolated.bytesOf(PREFIX + name));
        FAMILY.put(PREFIX + "Subroutines", subroutines());
        Subject plain = new Subject("Plain", "Plain", ANY_VERSION), flow = new Subject("Flow", "Flow", ANY_VERSION);
        List<Subject> subjects = new ArrayList<>(List.of(plain, plain, plain, flow, flow, flow, flow));
        for (String name : List.of("Sized", "Base")) subjects.add(new Subject(name, "Plain", ANY_VERSION));
        for (String name : "Mark Shape Square Kind Modern Modern Modern$Inner Modern$1".split(" ")) subjects.add(new Subject(name, "Modern", NEWEST));
        subjects.add(new Subject("Subroutines", "Subroutines", 45, 49, 50));
        return subjects;
    }

    /** Identity hashes and the names of hidden classes are the VM's own. */
    static String outcome(Show.Value step) {
        try {
            String text = String.valueOf(step.get());
            return text.contains("@") || text.contains("/0x") ? "an object" : text;
        } catch (Throwable thrown) {
            if (Boolean.getBoolean("messages")) System.err.println("    " + thrown.toString().replaceAll("\\s+", " "));
            return "!" + thrown.getClass().getSimpleName();
        }
    }

    static int digest(Object... parts) {
        int sum = 0;
        for (Object part : parts) sum += part instanceof Object[] many ? digest(many) : String.valueOf(part).hashCode();
        return sum;
    }

    static int digestOfMember(AccessibleObject member) {
        int marks = member.getDeclaredAnnotations().length;
        if (member instanceof Field field) return marks + digest(field.toGenericString(), field.getModifiers());
        Executable code = (Executable) member;
        return marks + digest(code.toGenericString(), code.getModifiers(), code.getParameters(), code.getParameterAnnotations().length,
                code instanceof Method method && method.getDefaultValue() != null);
    }

    static List<String> reflect(Class<?> type) {
        List<Show.Value> questions = List.of(
                () -> digest(type.getModifiers(), type.toGenericString(), type.getGenericSuperclass(), type.getGenericInterfaces()),
                () -> digest(type.getDeclaringClass(), type.getSimpleName()),
                () -> digest((Object) type.getDeclaredClasses()),
                () -> digest(type.getEnclosingClass(), type.getEnclosingMethod()),
                () -> digest(type.getNestHost(), type.getNestMembers()),
                () -> digest(type.getPermittedSubclasses(), type.getRecordComponents(), type.getEnumConstants()),
                () -> type.getDeclaredAnnotations().length,
                () -> Arrays.stream(type.getDeclaredFields()).mapToInt(MutatedClasses::digestOfMember).sum(),
                () -> Arrays.stream(type.getDeclaredConstructors()).mapToInt(MutatedClasses::digestOfMember).sum(),
                // Which of two bad methods is met first depends on their order, which is not specified.
                () -> Arrays.stream(type.getDeclaredMethods()).map(method -> outcome(() -> digestOfMember(method))).mapToInt(String::hashCode).sum());
        return questions.stream().map(MutatedClasses::outcome).toList();
    }

    static String examine(Subject subject, byte[] bytes, boolean isNestingSound) {
        Isolated loader = new Isolated();
        FAMILY.forEach(loader::with);
        loader.with(subject.name, bytes);
        String defined = outcome(() -> loader.loadClass(subject.name) != null);
        if (defined.startsWith("!")) return "defining " + defined;
        String linked = outcome(() -> loader.loadClass(subject.name).getFields() != null);
        if (linked.startsWith("!")) return "linking " + linked;
        if (!subject.mutator.anatomy.loops.containsAll(Anatomy.loopsOf(bytes))) return "linked, but might not end";
        String reflected = outcome(() -> reflect(loader.loadClass(subject.name)));
        return (isNestingSound ? reflected : "reflected") + " " + outcome(() -> Forge.call(loader.loadClass(subject.user)));
    }

    /** Where java departs from the specification, or that leaves a choice: see docs/compatibility.md. */
    static boolean mayDiffer(int version, String place, Mutator.Mutant mutant) {
        if (mutant.role().startsWith("interfaces") && mutant.change().startsWith("from")) return true; // It makes two faults.
        if (version == 50) return "StackMapTable".equals(place) || mutant.role().startsWith("padding");
        return version < 49 && ("constants".equals(place) || "InnerClasses".equals(place) || mutant.role().contains(" name"));
    }

    public static void main(String[] arguments) {
        List<Subject> subjects = subjects();
        int first = Integer.parseInt(arguments[0]), count = Integer.parseInt(arguments[1]);
        for (int seed = first; seed < first + count; seed++) {
            Random random = new Random(new SplittableRandom(seed).nextLong());
            Subject subject = subjects.get(random.nextInt(subjects.size()));
            int version = subject.versions[random.nextInt(subject.versions.length)];
            Mutator.Mutant mutant = subject.mutator.mutate(random);
            String place = subject.mutator.anatomy.places[mutant.at()];
            if (mayDiffer(version, place, mutant)) continue;
            if (mutant.bytes()[7] == subject.mutator.original[7]) mutant.bytes()[7] = (byte) version;
            boolean isNestingSound = !"InnerClasses".equals(place) && !"EnclosingMethod".equals(place) && !mutant.role().startsWith("class name");
            System.out.println(seed + " " + subject.name + " " + version + ", " + mutant.role() + " at " + mutant.at() + " " + mutant.change() + ": "
                    + examine(subject, mutant.bytes(), isNestingSound));
        }
    }
}
