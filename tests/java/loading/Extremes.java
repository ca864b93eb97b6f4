// jars: /usr/share/java/asm.jar
import static org.objectweb.asm.Opcodes.*;

import java.lang.invoke.MethodHandle;
import java.util.ArrayList;
import java.util.List;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Type;

/** Classes at the limits of the format, and at the edges of what linking allows. */
public class Extremes {
    static final String WHO = "()Ljava/lang/Object;";

    static Forge old(String name) { return new Forge(V1_5, ACC_PUBLIC | ACC_SUPER, name, Forge.OBJECT).constructor(); }

    static void collect(MethodVisitor code) { code.visitMethodInsn(INVOKESTATIC, "java/lang/System", "gc", "()V", false); }

    /** Often enough to be compiled once its names are resolved. */
    static List<Object> runOften(Forge... classes) throws ClassNotFoundException {
        Class<?> type = Forge.load(classes);
        List<Object> outcomes = new ArrayList<>();
        for (int i = 0; i < 6; i++) {
            try {
                outcomes.add(Forge.call(type));
            } catch (Throwable thrown) {
                outcomes.add(thrown.getClass().getSimpleName());
            }
        }
        return outcomes;
    }

    static void sizes() {
        for (int access : new int[] {0, ACC_STATIC}) {
            Forge crowded = Forge.type("Crowded");
            for (int i = 0; i < 20000; i++) for (String type : new String[] {"J", "Ljava/lang/Object;", "B"}) crowded.field(access, "f" + i, type);
            Show.value("60000 fields, access " + access, () -> Forge.run(crowded.test(code -> {
                Forge.construct(code, "Crowded");
                code.visitInsn(DUP);
                Forge.construct(code, "java/util/ArrayList");
                code.visitFieldInsn(access == 0 ? PUTFIELD : PUTSTATIC, "Crowded", "f19999", "Ljava/lang/Object;");
                collect(code);
                code.visitFieldInsn(access == 0 ? GETFIELD : GETSTATIC, "Crowded", "f19999", "Ljava/lang/Object;");
            })));
        }
        for (int length : new int[] {29000, 65000})
            Show.value(length + " bytes of code", () -> runOften(old("Long").test(code -> {
                Label start = new Label();
                code.visitInsn(ICONST_0);
                code.visitVarInsn(ISTORE, 0);
                code.visitLabel(start);
                for (int i = 0; i < length / 3; i++) code.visitIincInsn(0, 1);
                code.visitVarInsn(ILOAD, 0);
                code.visitLdcInsn(100000);
                code.visitJumpInsn(IF_ICMPLT, start);
                code.visitVarInsn(ILOAD, 0);
                Forge.describe(code, "I");
            })));
        Show.value("the last local, under 30000 operands", () -> Forge.run(Forge.type("Tall").test(code -> {
            Forge.construct(code, "java/util/ArrayList");
            code.visitVarInsn(ASTORE, 65534);
            for (int i = 0; i < 30000; i++) code.visitInsn(i % 2 == 0 ? ACONST_NULL : ICONST_M1);
            collect(code);
            code.visitVarInsn(ALOAD, 65534);
        })));
        String most = "(" + "I".repeat(254) + "Ljava/lang/Object;)Ljava/lang/Object;";
        Show.value("255 arguments", () -> runOften(Forge.type("Many").test(code -> {
            for (int i = 0; i < 254; i++) code.visitInsn(ICONST_1);
            code.visitLdcInsn("last");
            code.visitMethodInsn(INVOKESTATIC, "Many", "last", most, false);
        }).method(ACC_STATIC, "last", most, code -> {
            code.visitVarInsn(ALOAD, 254);
            code.visitInsn(ARETURN);
        })));
    }

    static void instantiation() {
        Show.value("new Class", () -> runOften(Forge.type("User").test(code -> {
            code.visitTypeInsn(NEW, "java/lang/Class");
            collect(code);
            code.visitLdcInsn("made");
        })));
        for (String type : new String[] {"java/lang/ref/WeakReference", "java/net/URLClassLoader", "java/lang/String", "java/lang/Thread"})
            Show.value("an unconstructed " + type, () -> Forge.run(Forge.type("User").test(code -> {
                code.visitTypeInsn(NEW, type);
                collect(code);
                code.visitLdcInsn("survived");
            })));
        Show.kind("constructing again what has failed", () -> Forge.run(Forge.type("User").test(code -> {
            Label start = new Label(), end = new Label(), handler = new Label(), made = new Label();
            code.visitTryCatchBlock(start, end, handler, null);
            code.visitLabel(made);
            code.visitTypeInsn(NEW, Forge.OBJECT);
            code.visitVarInsn(ASTORE, 0);
            code.visitLabel(start);
            code.visitVarInsn(ALOAD, 0);
            code.visitMethodInsn(INVOKESPECIAL, Forge.OBJECT, "<init>", "()V", false);
            code.visitLabel(end);
            Forge.emit(code, ACONST_NULL, ARETURN);
            code.visitLabel(handler);
            code.visitFrame(F_FULL, 1, new Object[] {made}, 1, new Object[] {"java/lang/Throwable"});
        })));
    }

    static void finals() {
        Show.value("a final static that any method writes", () -> runOften(old("Counter").field(ACC_STATIC | ACC_FINAL, "count", "I").test(code -> {
            code.visitFieldInsn(GETSTATIC, "Counter", "count", "I");
            Forge.emit(code, ICONST_1, IADD);
            code.visitFieldInsn(PUTSTATIC, "Counter", "count", "I");
            code.visitFieldInsn(GETSTATIC, "Counter", "count", "I");
            Forge.describe(code, "I");
        })));
    }

    static void locks() {
        for (int ending : new int[] {ARETURN, ATHROW})
            Show.value("a synchronized method gives up its lock, " + ending, () -> runOften(Forge.type("Careless").test(code -> {
                code.visitMethodInsn(INVOKESTATIC, "Careless", "leave", WHO, false);
            }).method(ACC_STATIC | ACC_SYNCHRONIZED, "leave", WHO, code -> {
                code.visitLdcInsn(Type.getObjectType("Careless"));
                code.visitInsn(MONITOREXIT);
                Forge.construct(code, "java/lang/Error");
                code.visitInsn(ending);
            })));
    }

    static void access() {
        Show.value("an interface calls finalize()", () -> runOften(Forge.anInterface("Curious").test(code -> {
            code.visitInsn(ACONST_NULL);
            code.visitMethodInsn(INVOKEVIRTUAL, Forge.OBJECT, "finalize", "()V", false);
            code.visitInsn(ACONST_NULL);
        })));
        // Only invokeinterface needs the method that it selects to be public.
        for (int access : new int[] {ACC_PROTECTED, 0})
            for (String named : new String[] {"Base", "I"})
                Show.value("an implementation of access " + access + " through " + named, () -> runOften(Forge.type("User").test(code -> {
                    Forge.construct(code, "Leaf");
                    code.visitMethodInsn(named.equals("I") ? INVOKEINTERFACE : INVOKEVIRTUAL, named, "who", WHO, named.equals("I"));
                }), Forge.anInterface("I").who(ACC_PUBLIC), Forge.type("Base", Forge.OBJECT, "I"), Forge.type("Leaf", "Base").who(access)));
    }

    static void virtualHandle() {
        Show.value("a protected implementation through a handle", () -> runOften(Forge.type("User").test(code -> {
            code.visitLdcInsn(new Handle(H_INVOKEVIRTUAL, "Base", "who", WHO, false));
            Forge.construct(code, "Leaf");
            code.visitMethodInsn(INVOKEVIRTUAL, "java/lang/invoke/MethodHandle", "invokeExact", "(LBase;)Ljava/lang/Object;", false);
        }), Forge.anInterface("I").who(ACC_PUBLIC), Forge.type("Base", Forge.OBJECT, "I"), Forge.type("Leaf", "Base").who(ACC_PROTECTED)));
    }

    static void handle(int kind, String name, String descriptor) {
        Forge owner = Forge.type("p/Owner").field(ACC_PUBLIC, "own", "I").field(ACC_PUBLIC | ACC_STATIC, "shared", "I").field(ACC_PRIVATE, "secret", "I")
                .field(ACC_PUBLIC | ACC_FINAL, "fixed", "I").who(ACC_PUBLIC).test(code -> code.visitInsn(ACONST_NULL));
        Show.value("handle " + kind + " to " + name + descriptor, () -> {
            try {
                return ((MethodHandle) Forge.run(Forge.type("User").test(code -> code.visitLdcInsn(new Handle(kind, "p/Owner", name, descriptor, false))), owner)).type();
            } catch (LinkageError e) {
                return e.getClass();
            }
        });
    }

    static void handles() {
        for (int kind = H_GETFIELD; kind <= H_PUTSTATIC; kind++) {
            for (String name : new String[] {"own", "shared", "secret", "fixed", "missing"}) handle(kind, name, "I");
            handle(kind, "own", "LMissing;");
        }
        for (int kind = H_INVOKEVIRTUAL; kind <= H_INVOKESPECIAL; kind++) {
            for (String name : new String[] {"who", "test", "clone", "missing"}) handle(kind, name, WHO);
            handle(kind, "who", "()LMissing;");
        }
        for (String descriptor : new String[] {"()V", "(I)V", "(LMissing;)V"}) handle(H_NEWINVOKESPECIAL, "<init>", descriptor);
    }

    static Object handlerWithoutStack() throws Throwable {
        ClassWriter writer = new ClassWriter(0);
        writer.visit(V1_5, ACC_PUBLIC, "Old", null, Forge.OBJECT, null);
        MethodVisitor code = writer.visitMethod(ACC_STATIC, "run", "()V", null, null);
        Label start = new Label(), handler = new Label();
        code.visitTryCatchBlock(start, handler, handler, null);
        code.visitLabel(start);
        code.visitInsn(RETURN);
        code.visitLabel(handler);
        Forge.emit(code, POP, RETURN);
        code.visitMaxs(0, 0);
        return Class.forName("Old", true, new Isolated().with("Old", writer.toByteArray()));
    }

    static Object unconstructedInALoop() throws Throwable {
        return Forge.run(Forge.type("User").test(code -> {
            Label made = new Label(), loop = new Label();
            code.visitLabel(made);
            code.visitTypeInsn(NEW, "java/util/ArrayList");
            code.visitLabel(loop);
            code.visitFrame(F_FULL, 0, null, 1, new Object[] {made});
            code.visitInsn(ICONST_0);
            code.visitJumpInsn(IFNE, loop);
            code.visitInsn(DUP);
            code.visitMethodInsn(INVOKESPECIAL, "java/util/ArrayList", "<init>", "()V", false);
        }));
    }

    static Object pastAStaticMethod() throws Throwable {
        return Forge.run(Forge.type("User", "Middle").test(code -> {
            Forge.construct(code, "User");
            code.visitMethodInsn(INVOKESPECIAL, "Top", "who", "()Ljava/lang/Object;", false);
        }), Forge.type("Middle", "Top").who(ACC_PUBLIC | ACC_STATIC), Forge.type("Top").who(ACC_PUBLIC));
    }

    public static void main(String[] arguments) {
        Show.kind("a handler without a stack", Extremes::handlerWithoutStack);
        Show.kind("unconstructed in a loop", Extremes::unconstructedInALoop);
        Show.kind("past a static method", Extremes::pastAStaticMethod);
        sizes();
        instantiation();
        finals();
        locks();
        access();
        handles();
        virtualHandle();
    }
}
