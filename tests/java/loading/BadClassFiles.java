// jars: /usr/share/java/asm.jar
import static org.objectweb.asm.Opcodes.*;

import java.util.*;
import java.util.function.Consumer;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;

/** A malformed class is a ClassFormatError, and ill-typed code a VerifyError, in new class files and old. */
public class BadClassFiles {
    static Class<?> define(byte[] bytes) throws Exception { return Class.forName("Bad", true, new Isolated().with("Bad", bytes)); }

    static void format(String label, Forge forge) { Show.kind(label, () -> define(forge.bytes())); }

    static void patched(String label, int offset, int value) {
        byte[] bytes = Forge.type("Bad").bytes();
        bytes[offset] = (byte) value;
        Show.kind(label, () -> define(bytes));
    }

    static void verify(String label, Consumer<MethodVisitor> body) {
        for (int version : new int[] {V1_5, V17}) {
            format(label + " in " + version, new Forge(version, ACC_PUBLIC, "Bad", Forge.OBJECT).method(ACC_STATIC, "bad", "(IJLjava/lang/Object;)Ljava/lang/String;", body));
        }
    }

    static Consumer<MethodVisitor> load(int opcode, int local, int... rest) {
        return code -> { code.visitVarInsn(opcode, local); Forge.emit(code, rest); };
    }

    public static void main(String[] args) {
        byte[] whole = Isolated.bytesOf("Show");
        Set<String> outcomes = new TreeSet<>();
        for (int length = 0; length <= whole.length + 1; length++) {
            try {
                outcomes.add(new Isolated().with("Show", Arrays.copyOf(whole, length)).loadClass("Show") + (length == whole.length ? "" : " at " + length));
            } catch (Throwable thrown) {
                outcomes.add(thrown.getClass().getName());
            }
        }
        System.out.println("at every length: " + outcomes);
        patched("magic", 0, 0);
        patched("too new", 7, 62);
        patched("too old", 7, 44);
        patched("constant tag", 10, 99);
        patched("zero in a name", 13, 0);
        format("another name", Forge.type("Good"));
        format("two fields alike", Forge.type("Bad").field(0, "x", "I").field(0, "x", "I"));
        format("two methods alike", Forge.type("Bad").constructor());
        format("descriptor", Forge.type("Bad").field(0, "x", "V"));
        format("name", Forge.type("Bad").field(0, "a;b", "I"));
        format("public and private", Forge.type("Bad").who(ACC_PUBLIC | ACC_PRIVATE));
        format("no code", Forge.type("Bad").method(0, "m", "()V", null));
        format("abstract and final", new Forge(V17, ACC_ABSTRACT | ACC_FINAL, "Bad", Forge.OBJECT));
        format("no superclass", new Forge(V17, 0, "Bad", null));
        format("constructor without super", Forge.type("Bad").method(0, "<init>", "(I)V", code -> code.visitInsn(RETURN)));

        verify("sound", code -> Forge.emit(code, ACONST_NULL, ARETURN));
        verify("int as reference", load(ILOAD, 0, ARETURN));
        verify("wrong class", load(ALOAD, 3, ARETURN));
        verify("half a long", load(ILOAD, 2, ACONST_NULL, ARETURN));
        verify("split long", load(LLOAD, 1, POP, ACONST_NULL, ARETURN));
        verify("unset local", load(ALOAD, 4, ARETURN));
        verify("not an array", load(ALOAD, 3, ARRAYLENGTH, ACONST_NULL, ARETURN));
        verify("not throwable", load(ALOAD, 3, ATHROW));
        verify("underflow", code -> Forge.emit(code, POP, ACONST_NULL, ARETURN));
        verify("off the end", code -> code.visitInsn(NOP));
        verify("wrong return", code -> code.visitInsn(RETURN));
        verify("uninitialized", code -> { code.visitTypeInsn(NEW, "java/lang/String"); code.visitInsn(ARETURN); });
        verify("protected", load(ALOAD, 3).andThen(code -> {
            code.visitMethodInsn(INVOKEVIRTUAL, Forge.OBJECT, "finalize", "()V", false);
            Forge.emit(code, ACONST_NULL, ARETURN);
        }));
        verify("branch without a stack map", code -> {
            Label target = new Label();
            code.visitJumpInsn(GOTO, target);
            code.visitLabel(target);
            Forge.emit(code, ACONST_NULL, ARETURN);
        });
    }
}
