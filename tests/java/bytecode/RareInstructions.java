// jars: /usr/share/java/asm.jar
import static org.objectweb.asm.Opcodes.*;

import java.util.function.Consumer;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;

/** Valid code that javac seldom or never writes. */
public class RareInstructions {
    static void show(String label, Consumer<MethodVisitor> body) { show(label, old(), body); }

    static void show(String label, Forge forge, Consumer<MethodVisitor> body) {
        Show.kind(label, () -> Forge.run(forge.test(body)));
    }

    /** Version 49 needs no stack maps, and may use subroutines. */
    static Forge old() { return new Forge(V1_5, ACC_PUBLIC | ACC_SUPER, "Rare", Forge.OBJECT); }

    /** Pushes values of the given types, shuffles them, and shows what is then on the stack. */
    static void shuffle(String name, int opcode, String before, String after) {
        show(name + " " + before, code -> {
            code.visitLdcInsn("");
            code.visitVarInsn(ASTORE, 0);
            for (int i = 0; i < before.length(); i++) code.visitLdcInsn(before.charAt(i) == 'J' ? (Object) (i + 1L << 32) : (Object) i);
            code.visitInsn(opcode);
            for (int i = after.length() - 1; i >= 0; i--) {
                Forge.describe(code, after.substring(i, i + 1));
                code.visitVarInsn(ALOAD, 0);
                code.visitMethodInsn(INVOKEVIRTUAL, "java/lang/String", "concat", "(Ljava/lang/String;)Ljava/lang/String;", false);
                code.visitVarInsn(ASTORE, 0);
            }
            code.visitVarInsn(ALOAD, 0);
        });
    }

    static void subroutines(MethodVisitor code) {
        Label outer = new Label(), inner = new Label();
        code.visitInsn(ICONST_1);
        code.visitVarInsn(ISTORE, 0);
        code.visitLdcInsn("kept across a collection ");
        code.visitVarInsn(ASTORE, 2);
        code.visitJumpInsn(JSR, outer);
        code.visitJumpInsn(JSR, outer);
        code.visitVarInsn(ALOAD, 2);
        code.visitVarInsn(ILOAD, 0);
        Forge.describe(code, "I");
        code.visitMethodInsn(INVOKEVIRTUAL, "java/lang/String", "concat", "(Ljava/lang/String;)Ljava/lang/String;", false);
        code.visitInsn(ARETURN);
        code.visitLabel(inner);
        code.visitVarInsn(ASTORE, 300);
        code.visitIincInsn(0, 1000);
        code.visitMethodInsn(INVOKESTATIC, "java/lang/System", "gc", "()V", false);
        code.visitVarInsn(RET, 300);
        code.visitLabel(outer);
        code.visitVarInsn(ASTORE, 1);
        code.visitJumpInsn(JSR, inner);
        code.visitVarInsn(RET, 1);
    }

    static void loopWithTwoEntries(MethodVisitor code) {
        Label first = new Label(), second = new Label();
        code.visitInsn(ICONST_0);
        code.visitVarInsn(ISTORE, 0);
        code.visitMethodInsn(INVOKESTATIC, "java/lang/Thread", "interrupted", "()Z", false);
        code.visitJumpInsn(IFEQ, second);
        code.visitLabel(first);
        code.visitIincInsn(0, 3);
        code.visitLabel(second);
        code.visitIincInsn(0, 4);
        code.visitVarInsn(ILOAD, 0);
        code.visitLdcInsn(1_000_000);
        code.visitJumpInsn(IF_ICMPLT, first);
        code.visitVarInsn(ILOAD, 0);
        Forge.describe(code, "I");
    }

    static void loopOverAFullStack(MethodVisitor code) {
        Label top = new Label();
        Forge.emit(code, LCONST_1, ICONST_0);
        code.visitLabel(top);
        Forge.emit(code, ICONST_1, IADD, DUP);
        code.visitLdcInsn(300_000);
        code.visitJumpInsn(IF_ICMPLT, top);
        Forge.emit(code, I2L, LADD);
        Forge.describe(code, "J");
    }

    public static void main(String[] args) {
        shuffle("swap", SWAP, "II", "II");
        shuffle("pop2", POP2, "III", "I");
        shuffle("dup_x1", DUP_X1, "II", "III");
        shuffle("dup_x2", DUP_X2, "III", "IIII");
        shuffle("dup_x2", DUP_X2, "JI", "IJI");
        shuffle("dup2", DUP2, "II", "IIII");
        shuffle("dup2_x1", DUP2_X1, "III", "IIIII");
        shuffle("dup2_x1", DUP2_X1, "IJ", "JIJ");
        shuffle("dup2_x2", DUP2_X2, "IIII", "IIIIII");
        shuffle("dup2_x2", DUP2_X2, "IIJ", "JIIJ");
        shuffle("dup2_x2", DUP2_X2, "JII", "IIJII");
        shuffle("dup2_x2", DUP2_X2, "JJ", "JJJ");
        show("jsr and ret", RareInstructions::subroutines);
        show("irreducible loop", RareInstructions::loopWithTwoEntries);
        show("loop with operands", RareInstructions::loopOverAFullStack);
        show("wide", code -> {
            code.visitLdcInsn(2.5);
            code.visitVarInsn(DSTORE, 400);
            code.visitLdcInsn(7);
            code.visitVarInsn(ISTORE, 402);
            code.visitIincInsn(402, -30_000);
            code.visitVarInsn(DLOAD, 400);
            code.visitVarInsn(ILOAD, 402);
            Forge.emit(code, I2D, DMUL);
            Forge.describe(code, "D");
        });
        show("goto_w", code -> {
            Label start = new Label(), end = new Label();
            code.visitJumpInsn(GOTO, end);
            code.visitLabel(start);
            for (int i = 0; i < 40_000; i++) code.visitInsn(NOP);
            code.visitLdcInsn("far");
            code.visitInsn(ARETURN);
            code.visitLabel(end);
            code.visitJumpInsn(GOTO, start);
        });
        for (String type : new String[] {"Z", "B", "C", "S"}) {
            show("putstatic narrows " + type, old().field(ACC_STATIC, "narrow", type), code -> {
                code.visitLdcInsn(0x1fffe);
                code.visitFieldInsn(PUTSTATIC, "Rare", "narrow", type);
                code.visitFieldInsn(GETSTATIC, "Rare", "narrow", type);
                Forge.describe(code, "I");
            });
            Forge callee = old().method(ACC_STATIC, "narrow", "()" + type, code -> {
                code.visitLdcInsn(0x1fffe);
                code.visitInsn(IRETURN);
            });
            show("ireturn narrows " + type, callee, code -> {
                code.visitMethodInsn(INVOKESTATIC, "Rare", "narrow", "()" + type, false);
                Forge.describe(code, "I");
            });
        }
        show("bastore narrows a boolean", code -> {
            code.visitInsn(ICONST_1);
            code.visitIntInsn(NEWARRAY, T_BOOLEAN);
            Forge.emit(code, DUP, ICONST_0, ICONST_3, BASTORE, ICONST_0, BALOAD);
            Forge.describe(code, "I");
        });
        show("exit of a monitor that is not held", code -> {
            code.visitLdcInsn("lock");
            Forge.emit(code, DUP, MONITOREXIT);
        });
        show("monitors left out of order", code -> {
            Forge.construct(code, Forge.OBJECT);
            Forge.emit(code, DUP, MONITORENTER);
            Forge.construct(code, Forge.OBJECT);
            Forge.emit(code, DUP, MONITORENTER, SWAP, MONITOREXIT, MONITOREXIT, ACONST_NULL);
        });
    }
}
