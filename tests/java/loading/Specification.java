// jars: /usr/share/java/asm.jar
import java.lang.invoke.MethodHandles;
import java.util.concurrent.CyclicBarrier;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/** The corners of chapters 4 and 5 of the specification: sealing, nests, selection, constraints, verification. */
public class Specification implements Opcodes {
    static final String WHO = "()Ljava/lang/Object;";

    static Consumer<MethodVisitor> ask(String made, int opcode, String named) {
        return code -> {
            Forge.construct(code, made);
            code.visitMethodInsn(opcode, named, "who", WHO, opcode == INVOKEINTERFACE);
        };
    }

    static Forge permitting(Forge sealed, String heir) {
        sealed.writer.visitPermittedSubclass(heir);
        return sealed;
    }

    static void sealing() {
        Show.value("permitted", () -> Forge.load(Forge.type("q/B", "p/A"), permitting(Forge.type("p/A"), "q/B")));
        Show.kind("not permitted", () -> Forge.load(Forge.type("C", "A"), permitting(Forge.type("A"), "B")));
        Show.kind("sealed interface", () -> Forge.load(Forge.type("C", Forge.OBJECT, "I"), permitting(Forge.anInterface("I"), "B")));
        Show.kind("sealed superinterface", () -> Forge.load(Forge.anInterface("J", "I"), permitting(Forge.anInterface("I"), "B")));
        Show.kind("permitted, but shy and elsewhere", () -> Forge.load(new Forge(V17, ACC_SUPER, "q/B", "p/A"), permitting(Forge.type("p/A"), "q/B")));
        Show.kind("permitted, but in another module", () -> {
            Class<?> sealed = Forge.load(permitting(Forge.type("A"), "B"));
            return new Isolated().with("B", Forge.type("B", "A").bytes()).borrowing("A", sealed.getClassLoader()).loadClass("B");
        });
        Show.value("sealed too early", () -> Forge.load(Forge.type("C", "A"), permitting(new Forge(V16, ACC_PUBLIC, "A", Forge.OBJECT), "B")));
    }

    static Object nest(String host, String listed, int version) throws Throwable {
        Forge owner = new Forge(version, ACC_PUBLIC | ACC_SUPER, host, Forge.OBJECT).constructor().who(ACC_PRIVATE);
        owner.writer.visitNestMember(listed);
        Forge member = Forge.type("p/Member").test(ask(host, INVOKEVIRTUAL, host));
        member.writer.visitNestHost(host);
        return Forge.run(member, owner);
    }

    static void nests() {
        Show.kind("nestmate", () -> nest("p/Host", "p/Member", V17));
        Show.kind("host in another package", () -> nest("q/Host", "p/Member", V17));
        Show.kind("host too old to have a nest", () -> nest("p/Host", "p/Member", V10));
        Forge orphan = Forge.type("Orphan");
        orphan.writer.visitNestHost("Missing");
        Show.value("missing host", () -> Forge.load(orphan).getNestHost());
    }

    /** Every way to declare `who` in two interfaces and two classes, called in three ways. */
    static void selection() {
        int none = -1, open = ACC_PUBLIC, hollow = ACC_PUBLIC | ACC_ABSTRACT;
        int[] inInterface = {none, open, hollow}, inClass = {none, open, hollow, ACC_PRIVATE, ACC_PUBLIC | ACC_STATIC};
        for (String[] parents : new String[][] {{}, {"I"}})
            for (int inI : inInterface) for (int inJ : inInterface) for (int inBase : inClass) for (int inLeaf : new int[] {none, open, ACC_PRIVATE}) {
                // Here HotSpot lets a private method hide a default one, which JVMS 5.4.6 does not.
                if (parents.length == 0 && inI == open && inJ == none && (inBase == ACC_PRIVATE || inLeaf == ACC_PRIVATE)) continue;
                Forge[] types = {
                    declaring(Forge.anInterface("I"), inI), declaring(Forge.anInterface("J", parents), inJ),
                    declaring(Forge.type("Base", Forge.OBJECT, "I"), inBase), declaring(Forge.type("Leaf", "Base", "J"), inLeaf)};
                StringBuilder line = new StringBuilder(parents.length + " " + inI + " " + inJ + " " + inBase + " " + inLeaf + ":");
                for (String named : new String[] {"I", "J", "Base"}) {
                    Forge user = Forge.type("User").test(ask("Leaf", named.length() == 1 ? INVOKEINTERFACE : INVOKEVIRTUAL, named));
                    try {
                        line.append(' ').append(Forge.run(user, types[0], types[1], types[2], types[3]));
                    } catch (Throwable e) {
                        // HotSpot picks either of these where defaults conflict or none has a body.
                        line.append(' ').append(e instanceof AbstractMethodError ? "IncompatibleClassChangeError" : e.getClass().getSimpleName());
                    }
                }
                System.out.println(line);
            }
    }

    static Forge declaring(Forge type, int access) { return access < 0 ? type : type.who(access); }

    public static class Token {}
    public interface Taker { void take(Token token); }
    public static class Base { public static Token shared; public Token give() { return null; } }
    public static class Overrider extends Base { @Override public Token give() { return null; } }
    public static class Implementor implements Taker { public void take(Token token) {} }
    public abstract static class Idle implements Taker {}
    public static class Reader implements Supplier<Object> { public Object get() { return Base.shared; } }

    static void constraints() {
        new Token();
        for (String name : new String[] {"Overrider", "Implementor", "Reader"})
            for (boolean isEarly : new boolean[] {true, false}) {
                Isolated loader = new Isolated("Specification$" + name, "Specification$Token");
                try {
                    if (isEarly) loader.loadClass("Specification$Token");
                    if (loader.make("Specification$" + name) instanceof Supplier<?> reader) reader.get();
                    System.out.println(name + " links, and then gets " + loader.loadClass("Specification$Token"));
                } catch (LinkageError | ReflectiveOperationException e) {
                    System.out.println(e.toString().replaceAll("@\\p{XDigit}+", ""));
                }
            }
    }

    /** A method that is not public is in no itable, yet invokevirtual may select it for one of an interface. */
    static void unlisted() {
        for (int access : new int[] {ACC_PROTECTED, ACC_PROTECTED | ACC_ABSTRACT})
            Show.kind("unlisted " + access, () -> Forge.run(Forge.type("User").test(ask("Leaf", INVOKEVIRTUAL, "Base")),
                    Forge.anInterface("I").who(ACC_PUBLIC | ACC_ABSTRACT), Forge.type("Base", Forge.OBJECT, "I"), Forge.type("Leaf", "Base").who(access)));
        Show.kind("unlisted, with a Token of its own", () -> {
            Forge leaf = Forge.type("Leaf", "Specification$Idle").method(ACC_PROTECTED, "take", "(LSpecification$Token;)V", code -> code.visitInsn(RETURN));
            Isolated loader = new Isolated("Specification$Token").with("Leaf", leaf.bytes());
            loader.loadClass("Specification$Token");
            loader.<Idle>make("Leaf").take(new Token());
            return "took it";
        });
    }

    static Forge passing(String from, String to) {
        return Forge.type("User").test(code -> code.visitLdcInsn("verified")).method(ACC_STATIC, "pass", "(" + from + ")" + to, code -> {
            code.visitVarInsn(ALOAD, 0);
            code.visitInsn(ARETURN);
        });
    }

    static void verification() {
        String[] types = {"Ljava/lang/Object;", "Ljava/lang/Number;", "Ljava/lang/Long;", "Ljava/lang/Runnable;", "Ljava/io/Serializable;",
                          "[I", "[[I", "[Ljava/lang/Object;", "[Ljava/lang/Long;", "[Ljava/lang/Number;", "[Ljava/lang/Runnable;"};
        for (String from : types) for (String to : types) Show.kind(from + " as " + to, () -> Forge.run(passing(from, to)));
        Show.kind("missing source for an interface", () -> Forge.run(passing("LMissing;", "Ljava/lang/Runnable;")));
        Show.kind("missing source for a class", () -> Forge.run(passing("LMissing;", "Ljava/lang/Number;")));
        Show.kind("missing target", () -> Forge.run(passing("Ljava/lang/Long;", "LMissing;")));
        Show.kind("missing, but the same", () -> Forge.run(passing("LMissing;", "LMissing;")));

        Forge guarded = Forge.type("p/Base").who(ACC_PROTECTED);
        for (String receiver : new String[] {"q/User", "p/Base"})
            Show.kind("protected on " + receiver, () -> Forge.run(Forge.type("q/User", "p/Base").test(ask(receiver, INVOKEVIRTUAL, "p/Base")), guarded));
        Forge shy = new Forge(V17, ACC_PUBLIC, "p/Base", Forge.OBJECT).method(ACC_PROTECTED, "<init>", "()V", code -> Forge.emit(code, ACONST_NULL, ATHROW));
        Show.kind("protected constructor", () -> Forge.run(Forge.type("q/User", "p/Base").test(code -> Forge.construct(code, "p/Base")), shy));
        for (int version : new int[] {V1_6, V1_7})
            Show.kind("no stack map in version " + version, () -> Forge.run(new Forge(version, ACC_PUBLIC, "User", Forge.OBJECT).test(code -> {
                Label next = new Label();
                code.visitJumpInsn(GOTO, next);
                code.visitLabel(next);
                code.visitLdcInsn("inferred");
            })));
    }

    /** Circles, and threads that define the same class at once. */
    static void definition() throws Exception {
        Show.kind("its own superclass", () -> Forge.load(Forge.type("A", "B"), Forge.type("B", "A")));
        Show.kind("its own interface", () -> Forge.load(Forge.anInterface("I", "I")));
        Show.kind("hidden, extending its own name", () -> MethodHandles.lookup().defineHiddenClass(Forge.type("Specification", "Specification").bytes(), true).lookupClass().getSuperclass());
        class Racing extends ClassLoader {
            static { registerAsParallelCapable(); }

            boolean tryDefine(byte[] bytes) {
                try {
                    return defineClass("Raced", bytes, 0, bytes.length) != null;
                } catch (LinkageError e) {
                    return findLoadedClass("Raced") == null;
                }
            }
        }
        byte[] bytes = Forge.type("Raced").bytes();
        for (int round = 0; round < 50; round++) {
            Racing loader = new Racing();
            CyclicBarrier barrier = new CyclicBarrier(3);
            int[] won = new int[3];
            Threads.together(3, index -> {
                barrier.await();
                won[index] = loader.tryDefine(bytes) ? 1 : 0;
            });
            System.out.print(won[0] + won[1] + won[2]);
        }
        System.out.println();
    }

    public static void main(String[] args) throws Exception {
        sealing();
        nests();
        selection();
        constraints();
        unlisted();
        verification();
        definition();
    }
}
