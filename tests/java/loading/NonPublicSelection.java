// jars: /usr/share/java/asm.jar
// java: -Xint
import static org.objectweb.asm.Opcodes.*;

import java.util.function.ToIntFunction;

/** invokeinterface runs no method that is not public, not even one of Object's, and not once the call is hot. */
public class NonPublicSelection {
    static Object runnable(String name, int access) throws ReflectiveOperationException {
        Forge type = Forge.type(name, Forge.OBJECT, "java/lang/Runnable").method(access, "hashCode", "()I", code -> Forge.emit(code, ICONST_1, IRETURN));
        return Forge.load(type).getConstructor().newInstance();
    }

    @SuppressWarnings("unchecked")
    public static void main(String[] args) throws Exception {
        Forge caller = Forge.type("Caller", Forge.OBJECT, "java/util/function/ToIntFunction").method(ACC_PUBLIC, "applyAsInt", "(Ljava/lang/Object;)I", code -> {
            code.visitVarInsn(ALOAD, 1);
            code.visitMethodInsn(INVOKEINTERFACE, "java/lang/Runnable", "hashCode", "()I", true);
            code.visitInsn(IRETURN);
        });
        ToIntFunction<Object> hash = (ToIntFunction<Object>) Forge.load(caller).getConstructor().newInstance();
        Object open = runnable("Open", ACC_PUBLIC), closed = runnable("Closed", ACC_PROTECTED);
        Show.kind("cold", () -> hash.applyAsInt(closed));
        int sum = 0, refusedCount = 0;
        for (int i = 0; i < 100_000; i++) {
            try {
                sum += hash.applyAsInt(i % 1000 == 999 ? closed : open);
            } catch (IllegalAccessError e) {
                refusedCount++;
            }
        }
        System.out.println(sum + " ran, " + refusedCount + " refused; by invokevirtual " + closed.hashCode());
    }
}
