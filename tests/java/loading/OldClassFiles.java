// jars: /usr/share/java/asm.jar
import java.util.function.Consumer;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/** Class files with no StackMapTable are verified by type inference, which reads every part of the class. */
public class OldClassFiles implements Opcodes {
    static Forge old(int version, String parent) { return new Forge(version, ACC_PUBLIC | ACC_SUPER, "Old", parent); }

    static void check(String label, Consumer<MethodVisitor> body) {
        Show.value(label, () -> Forge.run(old(V1_4, Forge.OBJECT).test(body)));
    }

    /** Leaves one of two objects on the stack, so that the verifier must merge their classes. */
    static void either(MethodVisitor code, String one, String other) {
        Label second = new Label(), join = new Label();
        code.visitInsn(ICONST_1);
        code.visitJumpInsn(IFEQ, second);
        Forge.construct(code, one);
        code.visitJumpInsn(GOTO, join);
        code.visitLabel(second);
        Forge.construct(code, other);
        code.visitLabel(join);
    }

    static void catching(MethodVisitor code, String type) {
        Label start = new Label(), handler = new Label();
        code.visitTryCatchBlock(start, handler, handler, type);
        code.visitLabel(start);
        Forge.construct(code, "java/lang/Error");
        code.visitInsn(ATHROW);
        code.visitLabel(handler);
    }

    static void callSize(MethodVisitor code) {
        code.visitMethodInsn(INVOKEVIRTUAL, "java/util/AbstractList", "size", "()I", false);
        Forge.describe(code, "I");
    }

    public static void main(String[] arguments) {
        check("merged to a common superclass", code -> { either(code, "java/util/Vector", "java/util/ArrayList"); callSize(code); });
        check("merged to Object", code -> { either(code, "java/util/Vector", "java/lang/String"); callSize(code); });
        check("merged with a missing class", code -> { either(code, "java/util/Vector", "Missing"); callSize(code); });
        check("a handler", code -> catching(code, "java/lang/Throwable"));
        check("a handler of no throwable", code -> catching(code, "java/lang/String"));
        check("an int for an object", code -> code.visitInsn(ICONST_0));
        check("an unconstructed object", code -> code.visitTypeInsn(NEW, Forge.OBJECT));
        check("a field of the wrong type", code -> {
            code.visitLdcInsn("text");
            code.visitFieldInsn(PUTSTATIC, "Old", "number", "J");
            code.visitInsn(ACONST_NULL);
        });
        check("a protected method of another's object", code -> {
            code.visitLdcInsn("text");
            code.visitMethodInsn(INVOKEVIRTUAL, Forge.OBJECT, "clone", "()Ljava/lang/Object;", false);
        });
        Show.value("a protected field of another's object", () -> Forge.run(old(V1_4, "java/util/Vector").test(code -> {
            Forge.construct(code, "java/util/Vector");
            code.visitFieldInsn(GETFIELD, "java/util/Vector", "elementData", "[Ljava/lang/Object;");
        })));
        for (int version : new int[] {V1_6, V1_7}) {
            Show.kind("a branch with no frame, version " + version,
                    () -> Forge.run(old(version, Forge.OBJECT).test(code -> either(code, "java/util/Vector", "java/util/Stack"))));
        }
    }
}
