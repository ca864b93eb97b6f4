import java.lang.reflect.InvocationTargetException;
import java.util.function.Consumer;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/**
 * Writes the class files that javac will not. A test that uses it states
 * `jars: /usr/share/java/asm.jar`.
 */
public final class Forge implements Opcodes {
    public static final String OBJECT = "java/lang/Object";
    public final ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
    private final String name, parent;

    public Forge(int version, int access, String name, String parent, String... interfaces) {
        this.name = name;
        this.parent = parent;
        writer.visit(version, access, name, null, parent, interfaces);
    }

    public static Forge type(String name) { return type(name, OBJECT); }

    public static Forge type(String name, String parent, String... interfaces) {
        return new Forge(V17, ACC_PUBLIC | ACC_SUPER, name, parent, interfaces).constructor();
    }

    public static Forge anInterface(String name, String... parents) {
        return new Forge(V17, ACC_PUBLIC | ACC_INTERFACE | ACC_ABSTRACT, name, OBJECT, parents);
    }

    public Forge constructor() {
        return method(ACC_PUBLIC, "<init>", "()V", code -> {
            code.visitVarInsn(ALOAD, 0);
            code.visitMethodInsn(INVOKESPECIAL, parent, "<init>", "()V", false);
            code.visitInsn(RETURN);
        });
    }

    public Forge field(int access, String field, String descriptor) {
        writer.visitField(access, field, descriptor, null, null);
        return this;
    }

    /** `body` is null for an abstract or native method. */
    public Forge method(int access, String method, String descriptor, Consumer<MethodVisitor> body) {
        MethodVisitor code = writer.visitMethod(access, method, descriptor, null, null);
        if (body != null) {
            code.visitCode();
            body.accept(code);
            code.visitMaxs(0, 0);
        }
        return this;
    }

    /** Adds `Object who()`, which returns the name of this class. */
    public Forge who(int access) {
        return method(access, "who", "()Ljava/lang/Object;", (access & (ACC_ABSTRACT | ACC_NATIVE)) != 0 ? null : code -> {
            code.visitLdcInsn(name);
            code.visitInsn(ARETURN);
        });
    }

    /** Adds `static Object test()`, which returns what `body` leaves on the stack. */
    public Forge test(Consumer<MethodVisitor> body) {
        return method(ACC_PUBLIC | ACC_STATIC, "test", "()Ljava/lang/Object;", body.andThen(code -> code.visitInsn(ARETURN)));
    }

    public byte[] bytes() { return writer.toByteArray(); }

    public static void emit(MethodVisitor code, int... opcodes) {
        for (int opcode : opcodes) code.visitInsn(opcode);
    }

    public static void construct(MethodVisitor code, String type) {
        code.visitTypeInsn(NEW, type);
        code.visitInsn(DUP);
        code.visitMethodInsn(INVOKESPECIAL, type, "<init>", "()V", false);
    }

    /** Turns the primitive on top of the stack, such as "I", into a string. */
    public static void describe(MethodVisitor code, String descriptor) {
        code.visitMethodInsn(INVOKESTATIC, "java/lang/String", "valueOf", "(" + descriptor + ")Ljava/lang/String;", false);
    }

    /** Offers the classes to a new loader, and loads the first. */
    public static Class<?> load(Forge... classes) throws ClassNotFoundException {
        Isolated loader = new Isolated();
        for (Forge forge : classes) loader.with(forge.name.replace('/', '.'), forge.bytes());
        return loader.loadClass(classes[0].name.replace('/', '.'));
    }

    public static Object run(Forge... classes) throws Throwable { return call(load(classes)); }

    public static Object call(Class<?> type) throws Throwable {
        try {
            return type.getMethod("test").invoke(null);
        } catch (InvocationTargetException e) {
            throw e.getCause();
        }
    }
}
