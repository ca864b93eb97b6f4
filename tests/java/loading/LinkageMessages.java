// jars: /usr/share/java/asm.jar
import java.util.function.Consumer;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/** An instruction that cannot be linked says why in the words that users of `java` know, each time it is reached. */
public class LinkageMessages implements Opcodes {
    static final String WHO = "()Ljava/lang/Object;";

    static Forge other() {
        return Forge.type("Other").who(ACC_PUBLIC)
                .field(ACC_PUBLIC, "own", "I").field(ACC_PUBLIC | ACC_STATIC, "shared", "I")
                .field(ACC_PUBLIC | ACC_STATIC | ACC_FINAL, "fixed", "I")
                .method(ACC_PUBLIC | ACC_STATIC, "make", WHO, code -> Forge.emit(code, ACONST_NULL, ARETURN));
    }

    static void twice(String label, Forge user) throws Exception {
        Class<?> type = Forge.load(user, other(), Forge.type("Heir", "Other"),
                Forge.anInterface("Face").who(ACC_PUBLIC | ACC_ABSTRACT)
                        .method(ACC_PUBLIC | ACC_STATIC, "make", WHO, code -> Forge.emit(code, ACONST_NULL, ARETURN)),
                new Forge(V17, ACC_PUBLIC | ACC_ABSTRACT, "Sketch", Forge.OBJECT).constructor()
                        .who(ACC_PUBLIC | ACC_ABSTRACT));
        Show.value(label, () -> Forge.call(type));
        Show.value(label + " again", () -> Forge.call(type));
    }

    static void twice(String label, Consumer<MethodVisitor> body) throws Exception {
        twice(label, Forge.type("User").field(ACC_STATIC | ACC_FINAL, "fixed", "I").test(body));
    }

    static Consumer<MethodVisitor> field(int opcode, String owner, String name) {
        return code -> {
            code.visitInsn(ACONST_NULL);
            if (opcode == GETFIELD) code.visitInsn(DUP);
            if (opcode == PUTSTATIC) code.visitInsn(ICONST_1);
            code.visitFieldInsn(opcode, owner, name, "I");
            if (opcode != PUTSTATIC) code.visitInsn(POP);
        };
    }

    static Consumer<MethodVisitor> call(int opcode, String owner, String name, boolean onInterface) {
        return code -> {
            if (opcode != INVOKESTATIC) Forge.construct(code, "Other");
            code.visitMethodInsn(opcode, owner, name, WHO, onInterface);
        };
    }

    public static void main(String[] args) throws Exception {
        twice("no field", field(GETSTATIC, "Heir", "absent"));
        twice("not static", field(GETSTATIC, "Heir", "own"));
        twice("static", field(GETFIELD, "Heir", "shared"));
        twice("final of another class", field(PUTSTATIC, "Heir", "fixed"));
        twice("final outside the initializer", field(PUTSTATIC, "User", "fixed"));
        twice("no method", call(INVOKESTATIC, "Heir", "absent", false));
        twice("no interface method", call(INVOKEINTERFACE, "Face", "absent", true));
        twice("instance method", call(INVOKESTATIC, "Heir", "who", false));
        twice("static method", code -> {
            Forge.construct(code, "Heir");
            code.visitMethodInsn(INVOKEVIRTUAL, "Heir", "make", WHO, false);
        });
        twice("static interface method", call(INVOKEINTERFACE, "Face", "make", true));
        twice("interface for a class", call(INVOKEVIRTUAL, "Face", "who", false));
        twice("class for an interface", call(INVOKEINTERFACE, "Other", "who", true));
        twice("Methodref of an interface", call(INVOKESTATIC, "Face", "make", false));
        twice("InterfaceMethodref of a class", call(INVOKESTATIC, "Other", "make", true));
        twice("not implemented", call(INVOKEINTERFACE, "Face", "who", true));
        twice("abstract class", code -> Forge.construct(code, "Sketch"));
        twice("missing class", call(INVOKESTATIC, "Absent", "make", false));
        twice("a test of null loads nothing", code -> {
            code.visitInsn(ACONST_NULL);
            code.visitTypeInsn(INSTANCEOF, "Absent");
            Forge.describe(code, "I");
        });
        twice("a test of an object does", code -> {
            code.visitLdcInsn("text");
            code.visitTypeInsn(INSTANCEOF, "Absent");
            Forge.describe(code, "I");
        });
        twice("abstract super method", Forge.type("User", "Sketch").test(code -> {
            Forge.construct(code, "User");
            code.visitMethodInsn(INVOKESPECIAL, "Sketch", "who", WHO, false);
        }));
    }
}
