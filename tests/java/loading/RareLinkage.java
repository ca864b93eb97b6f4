// jars: /usr/share/java/asm.jar
import static org.objectweb.asm.Opcodes.*;

import java.lang.invoke.MethodHandle;

/** Calls that fail alone, and errors that say why. */
public class RareLinkage {
    private static int secret;

    public static class Stray implements Runnable {
        public void run() { secret++; }
    }

    public static class Shelf {
        public static javax.script.Bindings slot;
    }

    public static class Visitor implements Runnable {
        public void run() { System.out.println(Shelf.slot); }
    }

    record Box<E>(E content) {}

    static void showError(String label, Runnable action) {
        try {
            action.run();
        } catch (LinkageError | NullPointerException e) {
            System.out.println(label + ": " + e.toString().replaceAll("@\\w+", ""));
        }
    }

    static Forge withHandleCallOf(int slots) {
        return Forge.type("Wide").test(code -> code.visitLdcInsn("runs")).method(ACC_PUBLIC | ACC_STATIC, "never", "(Ljava/lang/invoke/MethodHandle;)V", code -> {
            code.visitVarInsn(ALOAD, 0);
            for (int i = 0; i < slots; i++) code.visitInsn(ICONST_0);
            code.visitMethodInsn(INVOKEVIRTUAL, "java/lang/invoke/MethodHandle", "invokeExact", "(" + "I".repeat(slots) + ")V", false);
            code.visitInsn(RETURN);
        });
    }

    public static void main(String[] args) throws Throwable {
        for (int slots : new int[] {255, 300}) {
            Class<?> wide = Forge.load(withHandleCallOf(slots));
            Show.value("beside a call with " + slots + " slots", () -> Forge.call(wide));
            Show.value("that call fails", () -> {
                try {
                    return wide.getMethod("never", MethodHandle.class).invoke(null, (Object) null);
                } catch (java.lang.reflect.InvocationTargetException e) {
                    return true;
                }
            });
        }
        showError("another package", new Isolated("RareLinkage$Stray").make("RareLinkage$Stray"));
        showError("not listed", new Isolated((ClassLoader) null, "RareLinkage$Stray").with("RareLinkage", Forge.type("RareLinkage").field(ACC_PRIVATE | ACC_STATIC, "secret", "I").bytes()).make("RareLinkage$Stray"));

        Isolated twin = new Isolated("RareLinkage$Visitor").with("javax.script.Bindings", Forge.anInterface("javax/script/Bindings").bytes());
        Class.forName("javax.script.Bindings");
        Class.forName("javax.script.Bindings", false, twin);
        showError("a field's type", twin.make("RareLinkage$Visitor"));

        long[][][][][][][] cube = new long[2][2][2][2][2][2][];
        showError("a deep array", () -> System.out.println(cube[1][0][1][0][1][0].length));
        System.out.println("interned: " + (Box.class.getRecordComponents()[0].getGenericSignature() == "TE;"));
    }
}
