// flags: -Xbatch
// jars: /usr/share/java/asm.jar
import static org.objectweb.asm.Opcodes.*;

import java.lang.reflect.Method;
import org.objectweb.asm.Label;

/** Every level of a recursion starts as a small compiled frame and becomes a huge interpreted one. */
public class DeepDeoptimization {
    public static void main(String[] args) throws Exception {
        recurse(400);
        recurse(40_000);
    }

    static void recurse(int locals) throws Exception {
        // static int size(int[] array) { try { return array.length; } catch (Throwable lastLocal) { return size(array); } }
        Forge deep = Forge.type("Deep").method(ACC_PUBLIC | ACC_STATIC, "size", "([I)I", code -> {
            Label start = new Label(), handler = new Label();
            code.visitTryCatchBlock(start, handler, handler, null);
            code.visitLabel(start);
            code.visitVarInsn(ALOAD, 0);
            Forge.emit(code, ARRAYLENGTH, IRETURN);
            code.visitLabel(handler);
            code.visitFrame(F_SAME1, 0, null, 1, new Object[] {"java/lang/Throwable"});
            code.visitVarInsn(ASTORE, locals);
            code.visitVarInsn(ALOAD, 0);
            code.visitMethodInsn(INVOKESTATIC, "Deep", "size", "([I)I", false);
            code.visitInsn(IRETURN);
        });
        Method size = Forge.load(deep).getMethod("size", int[].class);
        for (int i = 0; i < 10_000; i++) size.invoke(null, new int[1]);
        Show.kind("without end", () -> size.invoke(null, (Object) null));
        Show.value("afterwards", () -> size.invoke(null, new int[3]));
    }
}
