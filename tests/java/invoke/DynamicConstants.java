// jars: /usr/share/java/asm.jar
import static org.objectweb.asm.Opcodes.*;

import java.lang.invoke.*;
import java.util.Arrays;
import org.objectweb.asm.*;

/** Constants and call sites that a bootstrap method computes: once each, and a failure is remembered too. */
public class DynamicConstants {
    static final String PREFIX = "(Ljava/lang/invoke/MethodHandles$Lookup;Ljava/lang/String;";
    static final Handle CONSTANT = new Handle(H_INVOKESTATIC, "DynamicConstants", "constant", PREFIX + "Ljava/lang/Class;[Ljava/lang/Object;)Ljava/lang/Object;", false);
    static final Handle SITE = new Handle(H_INVOKESTATIC, "DynamicConstants", "site", PREFIX + "Ljava/lang/invoke/MethodType;[Ljava/lang/Object;)Ljava/lang/invoke/CallSite;", false);

    public static Object constant(MethodHandles.Lookup lookup, String name, Class<?> type, Object... arguments) {
        System.out.println("  bootstrap " + lookup.lookupClass().getName() + " " + name + " " + type + " " + Arrays.toString(arguments));
        if (name.equals("exception")) throw new IllegalStateException();
        if (name.equals("error")) throw new NoSuchFieldError();
        return arguments.length == 0 ? null : arguments[0];
    }

    public static CallSite site(MethodHandles.Lookup lookup, String name, MethodType type, Object... arguments) {
        return new ConstantCallSite(MethodHandles.constant(Object.class, constant(lookup, name, type.returnType(), arguments)));
    }

    /** Later attempts throw the same kind of error, but need not give the same cause. */
    static void twice(String label, java.util.function.Consumer<MethodVisitor> body) throws Exception {
        Class<?> type = Forge.load(Forge.type("User").test(body));
        Show.kind(label, () -> Forge.call(type));
        Show.kind("  again", () -> { try { return Forge.call(type); } catch (LinkageError e) { return e.getClass(); } });
    }

    static void load(String label, String descriptor, Object... arguments) throws Exception {
        twice(label, code -> {
            code.visitLdcInsn(new ConstantDynamic(label, descriptor, CONSTANT, arguments));
            if (descriptor.length() == 1) Forge.describe(code, descriptor);
        });
    }

    public static void main(String[] args) throws Exception {
        String object = "Ljava/lang/Object;";
        Handle getter = new Handle(H_GETSTATIC, "java/lang/Boolean", "TRUE", "Ljava/lang/Boolean;", false);
        load("arguments", object, "text", 1, 2L, 3f, 4d, Type.getType("[I"), Type.getMethodType("(I)V"), getter);
        load("null", object);
        load("int", "I", -7);
        load("long", "J", 1L << 40);
        load("double", "D", 2.5);
        load("nested", object, new ConstantDynamic("inner", "F", CONSTANT, 1.5f));
        load("mistyped", "Ljava/lang/String;", 1);
        load("exception", object);
        load("error", object);
        twice("site", code -> code.visitInvokeDynamicInsn("site", "()" + object, SITE, "linked"));
        twice("two sites of one constant", code -> {
            code.visitInvokeDynamicInsn("each", "()" + object, SITE, 1);
            code.visitInvokeDynamicInsn("each", "()" + object, SITE, 1);
        });
        twice("failing site", code -> code.visitInvokeDynamicInsn("exception", "()" + object, SITE));
        twice("site of another type", code -> code.visitInvokeDynamicInsn("typed", "()Ljava/lang/String;", SITE, ""));
        twice("handle", code -> code.visitLdcInsn(new Handle(H_NEWINVOKESPECIAL, "java/lang/String", "<init>", "([C)V", false)));
    }
}
