// jars: /usr/share/java/asm.jar
import static org.objectweb.asm.Opcodes.*;

import java.util.function.Consumer;
import org.objectweb.asm.MethodVisitor;

/** Classes that do not fit together give the error that the specification names. */
public class LinkageErrors {
    static final String WHO = "()Ljava/lang/Object;", REFERENCE = "Ljava/lang/Object;";

    static void use(String label, Forge other, Consumer<MethodVisitor> body) {
        Show.kind(label, () -> Forge.run(Forge.type("User").test(body), other));
    }

    static void load(String label, Forge... classes) { Show.kind(label, () -> Forge.load(classes)); }

    static Consumer<MethodVisitor> call(int opcode, String owner, boolean onInterface) {
        return code -> {
            if (opcode != INVOKESTATIC) code.visitInsn(ACONST_NULL);
            code.visitMethodInsn(opcode, owner, "who", WHO, onInterface);
        };
    }

    static Consumer<MethodVisitor> read(String owner) { return code -> code.visitFieldInsn(GETSTATIC, owner, "value", REFERENCE); }

    static Consumer<MethodVisitor> onInstance(String type, int opcode, String owner) {
        return code -> {
            Forge.construct(code, type);
            code.visitMethodInsn(opcode, owner, "who", WHO, opcode == INVOKEINTERFACE);
        };
    }

    static Forge withClassAccess(int access, String name) { return new Forge(V17, access, name, Forge.OBJECT); }

    public static void main(String[] args) {
        int shared = ACC_PUBLIC | ACC_STATIC;
        use("no class", Forge.type("Other"), read("Missing"));
        use("no field", Forge.type("Other").field(shared, "value", "I"), read("Other"));
        use("no method", Forge.type("Other"), call(INVOKESTATIC, "Other", false));
        use("field not static", Forge.type("Other").field(ACC_PUBLIC, "value", REFERENCE), read("Other"));
        use("method not static", Forge.type("Other").who(ACC_PUBLIC), call(INVOKESTATIC, "Other", false));
        use("method static", Forge.type("Other").who(shared), call(INVOKEVIRTUAL, "Other", false));
        use("class as interface", Forge.type("Other").who(ACC_PUBLIC), call(INVOKEINTERFACE, "Other", true));
        use("interface as class", Forge.anInterface("Other").who(shared), call(INVOKESTATIC, "Other", false));
        use("receiver lacks the interface", Forge.anInterface("Other").who(ACC_PUBLIC), onInstance("User", INVOKEINTERFACE, "Other"));
        use("new interface", Forge.anInterface("Other"), code -> Forge.construct(code, "Other"));
        use("new abstract", withClassAccess(ACC_PUBLIC | ACC_ABSTRACT, "Other").constructor(), code -> Forge.construct(code, "Other"));
        use("inherited constructor", withClassAccess(ACC_PUBLIC, "Other"), code -> Forge.construct(code, "Other"));
        use("native", Forge.type("Other").who(shared | ACC_NATIVE), call(INVOKESTATIC, "Other", false));
        use("private method", Forge.type("Other").who(ACC_PRIVATE | ACC_STATIC), call(INVOKESTATIC, "Other", false));
        use("package field", Forge.type("p/Other").field(ACC_STATIC, "value", REFERENCE), read("p/Other"));
        use("protected method", Forge.type("p/Other").who(ACC_PROTECTED | ACC_STATIC), call(INVOKESTATIC, "p/Other", false));
        use("package class", withClassAccess(0, "p/Other").who(shared), call(INVOKESTATIC, "p/Other", false));
        use("unexported class", Forge.type("Other"), read("jdk/internal/misc/VM"));
        use("final field", Forge.type("Other").field(shared | ACC_FINAL, "value", REFERENCE), code -> {
            Forge.emit(code, ACONST_NULL, DUP);
            code.visitFieldInsn(PUTSTATIC, "Other", "value", REFERENCE);
        });
        Forge falseHost = Forge.type("Other").who(ACC_PRIVATE | ACC_STATIC), claimant = Forge.type("User");
        claimant.writer.visitNestHost("Other");
        Show.kind("unlisted nestmate", () -> Forge.run(claimant.test(call(INVOKESTATIC, "Other", false)), falseHost));

        load("no superclass", Forge.type("A", "Missing"));
        load("cycle", Forge.type("A", "B"), Forge.type("B", "A"));
        load("cycle of interfaces", Forge.anInterface("A", "A"));
        load("extends an interface", Forge.type("A", "java/lang/Runnable"));
        load("implements a class", Forge.type("A", Forge.OBJECT, "java/lang/Thread"));
        load("extends a final class", Forge.type("A", "java/lang/String"));
        load("extends a hidden-away class", Forge.type("A", "p/B"), withClassAccess(0, "p/B"));
        load("overrides a final method", Forge.type("A", "B").who(ACC_PUBLIC), Forge.type("B").who(ACC_PUBLIC | ACC_FINAL));
        load("is not permitted", Forge.type("A", Forge.OBJECT, "java/lang/constant/ConstantDesc"));

        Forge lacking = Forge.type("User", Forge.OBJECT, "I").test(onInstance("User", INVOKEINTERFACE, "I"));
        Show.kind("abstract", () -> Forge.run(lacking, Forge.anInterface("I").who(ACC_PUBLIC | ACC_ABSTRACT)));
        Forge shy = Forge.type("User", Forge.OBJECT, "I").who(0).test(onInstance("User", INVOKEINTERFACE, "I"));
        Show.kind("implementation not public", () -> Forge.run(shy, Forge.anInterface("I").who(ACC_PUBLIC | ACC_ABSTRACT)));
        Forge torn = Forge.type("User", Forge.OBJECT, "I", "J").test(onInstance("User", INVOKEVIRTUAL, "User"));
        Show.kind("two defaults", () -> Forge.run(torn, Forge.anInterface("I").who(ACC_PUBLIC), Forge.anInterface("J").who(ACC_PUBLIC)));
        Show.kind("the more specific default", () -> Forge.run(torn, Forge.anInterface("I").who(ACC_PUBLIC), Forge.anInterface("J", "I").who(ACC_PUBLIC)));
        Forge heir = Forge.type("User", Forge.OBJECT, "Both").test(code -> {
            Forge.construct(code, "User");
            code.visitMethodInsn(INVOKESPECIAL, "Both", "who", WHO, true);
        });
        Forge both = Forge.anInterface("Both", "I", "J"), first = Forge.anInterface("I").who(ACC_PUBLIC);
        Show.kind("two defaults by invokespecial", () -> Forge.run(heir, both, first, Forge.anInterface("J").who(ACC_PUBLIC)));
        Show.kind("one default by invokespecial", () -> Forge.run(heir, both, first, Forge.anInterface("J", "I").who(ACC_PUBLIC)));
        Forge caller = Forge.type("p/A").who(0).test(onInstance("q/C", INVOKEVIRTUAL, "p/A"));
        Show.kind("no override across packages", () -> Forge.run(caller, Forge.type("q/C", "p/A").who(ACC_PUBLIC)));
        Show.kind("override through a public one", () -> Forge.run(caller, Forge.type("p/B", "p/A").who(ACC_PUBLIC), Forge.type("q/C", "p/B").who(ACC_PUBLIC)));
    }
}
