// jars: /usr/share/java/asm.jar
import static org.objectweb.asm.Opcodes.*;

import java.lang.annotation.*;
import java.lang.instrument.*;
import java.lang.invoke.*;
import java.lang.management.ManagementFactory;
import java.lang.ref.WeakReference;
import java.security.ProtectionDomain;
import java.util.*;
import java.util.concurrent.*;
import java.util.function.*;
import org.objectweb.asm.*;

/** Is its own agent. The argument chooses what it does with that. */
public class Redefining {
    static Instrumentation agent;

    public static void premain(String options, Instrumentation given) { agent = given; }

    @Retention(RetentionPolicy.RUNTIME)
    @interface Label { String[] value(); int weight() default 1; }

    interface Greeter { default String greet() { return "old default"; } }

    @Label("old class")
    public static class Target implements Greeter {
        private static int calls;
        @Label("old field") private final String secret = "secret";

        static String plain() { return "old static"; }
        @Label(value = {"old method"}, weight = 7) String virtual() { return "old virtual " + secret; }
        private synchronized String locked() { return "old locked " + Thread.holdsLock(this); }
        Supplier<String> lambda() { return () -> "old lambda " + locked(); }
        final void empty() {}
        static String thrower() { try { throw new IllegalStateException("old"); } catch (IllegalStateException e) { return e.getMessage() + e.getStackTrace()[0]; } }
        static String around(Runnable inside) { String before = "old before"; inside.run(); return before + ", old after, " + plain() + ", " + new Throwable().getStackTrace()[0].getMethodName(); }
        static int spin() { int laps = 0; while (plain().startsWith("old")) isSpinning = ++laps > 20_000; return "old".length(); }
    }

    static class Heir extends Target {}

    static volatile boolean isSpinning;
    public static int emptyCalls;

    /** ASM refuses a version that it does not know. */
    static byte[] asVersion17(byte[] file) {
        byte[] copy = file.clone();
        copy[7] = V17;
        return copy;
    }

    /** Puts `word` for "old" in every text, and has the empty method count its calls. */
    static byte[] reworded(byte[] file, String word) {
        ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
        UnaryOperator<Object> reword = value -> value instanceof String text ? text.replace("old", word) : value;
        class Texts extends AnnotationVisitor {
            Texts(AnnotationVisitor next) { super(ASM9, next); }
            @Override public void visit(String name, Object value) { super.visit(name, reword.apply(value)); }
            @Override public AnnotationVisitor visitArray(String name) { return new Texts(super.visitArray(name)); }
        }
        new ClassReader(asVersion17(file)).accept(new ClassVisitor(ASM9, writer) {
            @Override public AnnotationVisitor visitAnnotation(String type, boolean visible) { return new Texts(super.visitAnnotation(type, visible)); }
            @Override public FieldVisitor visitField(int access, String name, String type, String signature, Object value) {
                return new FieldVisitor(ASM9, super.visitField(access, name, type, signature, value)) {
                    @Override public AnnotationVisitor visitAnnotation(String type, boolean visible) { return new Texts(super.visitAnnotation(type, visible)); }
                };
            }
            @Override public MethodVisitor visitMethod(int access, String name, String type, String signature, String[] thrown) {
                return new MethodVisitor(ASM9, super.visitMethod(access, name, type, signature, thrown)) {
                    @Override public AnnotationVisitor visitAnnotation(String type, boolean visible) { return new Texts(super.visitAnnotation(type, visible)); }
                    @Override public void visitLdcInsn(Object value) { super.visitLdcInsn(reword.apply(value)); }
                    @Override public void visitLineNumber(int line, org.objectweb.asm.Label start) { super.visitLineNumber(line + 1000, start); }
                    @Override public void visitInvokeDynamicInsn(String name, String type, Handle bootstrap, Object... arguments) {
                        super.visitInvokeDynamicInsn(name, type, bootstrap, Arrays.stream(arguments).map(reword).toArray());
                    }
                    @Override public void visitCode() {
                        if (!name.equals("empty")) return;
                        visitInsn(ICONST_1);
                        visitFieldInsn(PUTSTATIC, "Redefining", "emptyCalls", "I");
                    }
                };
            }
        }, 0);
        return writer.toByteArray();
    }

    static void redefine(Class<?> type, byte[] file) {
        try {
            agent.redefineClasses(new ClassDefinition(type, file));
        } catch (ClassNotFoundException | UnmodifiableClassException e) {
            throw new AssertionError(e);
        }
    }

    static void reword(Class<?> type, String word) { redefine(type, reworded(Isolated.bytesOf(type.getName()), word)); }

    static final MethodHandle PLAIN;
    static {
        try {
            PLAIN = MethodHandles.lookup().findStatic(Target.class, "plain", MethodType.methodType(String.class));
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    static String everyCall(Target target, Supplier<String> earlierLambda) throws Throwable {
        emptyCalls = 0;
        target.empty();
        return String.join("; ", Target.plain(), target.virtual(), target.greet(), target.lambda().get(), earlierLambda.get(),
                (String) PLAIN.invokeExact(), (String) Target.class.getDeclaredMethod("virtual").invoke(target), Target.thrower(), "" + emptyCalls);
    }

    static void calls() throws Throwable {
        Target target = new Heir();
        Supplier<String> lambda = target.lambda();
        java.lang.reflect.Method unread = Target.class.getDeclaredMethod("virtual");
        for (String word : List.of("old", "second", "third")) {
            if (word != "old") for (Class<?> type : List.of(Target.class, Greeter.class)) reword(type, word);
            Set<String> seen = new TreeSet<>();
            for (int i = 0; i < 3000; i++) seen.add(everyCall(target, lambda));
            System.out.println(seen);
            if (word == "old") continue;
            Label method = Target.class.getDeclaredMethod("virtual").getAnnotation(Label.class);
            System.out.println(List.of(Target.class.getAnnotation(Label.class).value()[0], method.value()[0], method.weight(),
                    Target.class.getDeclaredField("secret").getAnnotation(Label.class).value()[0], Target.class.getDeclaredMethod("virtual").getModifiers()));
        }
        System.out.println(unread.getAnnotation(Label.class).value()[0]);
    }

    static void frames() throws Exception {
        FutureTask<Integer> spinner = new FutureTask<>(Target::spin);
        new Thread(spinner).start();
        while (!isSpinning) Thread.yield();
        reword(Target.class, "second");
        System.out.println("the loop ends in its old code: " + spinner.get());
        for (int i = 0; i < 3000; i++) Target.around(() -> {});
        System.out.println(Target.around(() -> {
            reword(Target.class, "third");
            System.out.println(Target.around(() -> {
                for (int i = 0; i < 3; i++) { reword(Target.class, "fourth"); System.gc(); }
            }));
        }));
    }

    static byte[] edited(Function<ClassVisitor, ClassVisitor> edit) {
        return edited(reworded(Isolated.bytesOf("Redefining$Target"), "refused"), edit);
    }

    static void refusals() {
        Map<String, byte[]> files = new LinkedHashMap<>();
        files.put("a field more", edited(next -> new ClassVisitor(ASM9, next) {
            @Override public void visitEnd() { visitField(0, "more", "I", null, null); }
        }));
        files.put("a method more", edited(next -> new ClassVisitor(ASM9, next) {
            @Override public void visitEnd() { visitMethod(ACC_NATIVE, "more", "()V", null, null); }
        }));
        for (String way : List.of("a method less", "other modifiers", "unsound")) files.put(way, edited(next -> new ClassVisitor(ASM9, next) {
            @Override public MethodVisitor visitMethod(int access, String name, String type, String signature, String[] thrown) {
                if (!name.equals("virtual")) return super.visitMethod(access, name, type, signature, thrown);
                if (way.equals("a method less")) return null;
                return new MethodVisitor(ASM9, super.visitMethod(way.equals("unsound") ? access : ACC_PUBLIC, name, type, signature, thrown)) {
                    @Override public void visitInsn(int opcode) { super.visitInsn(way.equals("unsound") ? IRETURN : opcode); }
                };
            }
        }));
        for (String way : List.of("no interface", "final")) files.put(way, edited(next -> new ClassVisitor(ASM9, next) {
            @Override public void visit(int version, int access, String name, String signature, String base, String[] interfaces) {
                super.visit(version, way.equals("final") ? access | ACC_FINAL : access, name, signature, base, way.equals("final") ? interfaces : null);
            }
        }));
        files.put("no nest", edited(next -> new ClassVisitor(ASM9, next) {
            @Override public void visitNestHost(String host) {}
        }));
        files.put("another class", Isolated.bytesOf("Redefining$Heir"));
        files.put("cut short", Arrays.copyOf(Isolated.bytesOf("Redefining$Target"), 100));
        ClassDefinition sound = new ClassDefinition(Greeter.class, reworded(Isolated.bytesOf("Redefining$Greeter"), "refused"));
        files.forEach((label, file) -> Show.effect(label, () -> agent.redefineClasses(sound, new ClassDefinition(Target.class, file))));
        Show.failure("an array", () -> agent.retransformClasses(int[].class));
        System.out.println(Target.plain() + ", " + new Target().greet());
    }

    static ClassFileTransformer transformer(String name, UnaryOperator<byte[]> change) {
        return new ClassFileTransformer() {
            @Override public byte[] transform(ClassLoader loader, String its, Class<?> old, ProtectionDomain domain, byte[] file) {
                return name.equals(its) ? change.apply(file) : null;
            }
        };
    }

    static void retransforming() throws Exception {
        reworded(Isolated.bytesOf("Redefining$Greeter"), "so that the transformers have their classes");
        ClassFileTransformer again = transformer("Redefining$Late", file -> reworded(file, "old, again"));
        agent.addTransformer(transformer("Redefining$Late", file -> reworded(file, "old, once")));
        agent.addTransformer(again, true);
        System.out.println(Late.text());
        agent.retransformClasses(Late.class);
        System.out.println(Late.text());
        agent.removeTransformer(again);
        agent.retransformClasses(Late.class);
        System.out.println(Late.text());
    }

    static class Late { static String text() { return "old"; } }

    static void library() throws Exception {
        UnaryOperator<byte[]> change = file -> {
            ClassWriter writer = new ClassWriter(0);
            new ClassReader(asVersion17(file)).accept(new ClassVisitor(ASM9, writer) {
                @Override public MethodVisitor visitMethod(int access, String name, String type, String signature, String[] thrown) {
                    return new MethodVisitor(ASM9, super.visitMethod(access, name, type, signature, thrown)) {
                        @Override public void visitLdcInsn(Object value) { super.visitLdcInsn("Optional.empty".equals(value) ? "nothing" : value); }
                    };
                }
            }, 0);
            return writer.toByteArray();
        };
        for (int i = 0; i < 5000; i++) Optional.empty().toString();
        agent.addTransformer(transformer("java/util/Optional", change), true);
        Class<?>[] all = Arrays.stream(agent.getAllLoadedClasses()).filter(type -> agent.isModifiableClass(type) && type.getName().startsWith("java.")).toArray(Class[]::new);
        agent.retransformClasses(all);
        System.out.println((all.length > 300) + " " + Optional.empty() + " " + Optional.class.getModule().canRead(Redefining.class.getModule()));
        FutureTask<String> task = new FutureTask<>(() -> StackWalker.getInstance().walk(frames -> frames.skip(1).findFirst()).get().getMethodName());
        new Thread(task).start();
        System.out.println(task.get() + " " + String.format("%05d", Map.of(1, 2).get(1)));
    }

    static void queries() {
        Runnable lambda = () -> {};
        Target[] array = new Target[0];
        List<Class<?>> loaded = List.of(agent.getAllLoadedClasses()), initiated = List.of(agent.getInitiatedClasses(Redefining.class.getClassLoader()));
        for (Class<?> type : List.of(Target.class, String.class, array.getClass(), int[].class, int.class, lambda.getClass()))
            System.out.println(loaded.contains(type) + " " + initiated.contains(type) + " " + agent.isModifiableClass(type));
        System.out.println(agent.getObjectSize(new long[100]) + " " + List.of(agent.getInitiatedClasses(null)).contains(Target.class));
    }

    public static class Wrapped { public static native int answer(); }

    static void prefixes(String library) throws Exception {
        ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
        writer.visit(V17, ACC_PUBLIC, "Redefining$Wrapped", null, "java/lang/Object", null);
        writer.visitMethod(ACC_STATIC | ACC_NATIVE, "wrapped_answer", "()I", null, null);
        MethodVisitor code = writer.visitMethod(ACC_PUBLIC | ACC_STATIC, "answer", "()I", null, null);
        code.visitMethodInsn(INVOKESTATIC, "Redefining$Wrapped", "wrapped_answer", "()I", false);
        code.visitInsn(INEG);
        code.visitInsn(IRETURN);
        code.visitMaxs(0, 0);
        byte[] wrapping = writer.toByteArray();
        ClassFileTransformer transformer = transformer("Redefining$Wrapped", file -> wrapping);
        agent.addTransformer(transformer);
        agent.setNativeMethodPrefix(transformer, "wrapped_");
        System.load(library);
        System.out.println(Wrapped.answer());
    }

    static long metadataKilobytes() {
        for (int i = 0; i < 3; i++) System.gc();
        // Not the code cache, which is still warming up. A version's code is freed before its metadata is.
        return ManagementFactory.getMemoryPoolMXBeans().stream().filter(pool -> pool.getName().equals("Metaspace")).findAny().get().getUsage().getUsed() >> 10;
    }

    static void many(int count) throws Throwable {
        byte[][] files = {reworded(Isolated.bytesOf("Redefining$Target"), "even"), reworded(Isolated.bytesOf("Redefining$Target"), "odd")};
        Target target = new Heir();
        Thread caller = new Thread(() -> { while (true) Target.around(Target::thrower); });
        caller.setDaemon(true);
        caller.start();
        long early = metadataKilobytes(); // Asking loads classes.
        for (int i = 0; i < count; i++) {
            if (i == count / 5) early = metadataKilobytes();
            redefine(Target.class, files[i % 2]);
            for (int j = 0; j < (i % 50 == 0 ? 1000 : 1); j++)
                if (!target.virtual().startsWith(i % 2 == 0 ? "even" : "odd")) throw new AssertionError("old code has run");
        }
        System.out.println("flat: " + (metadataKilobytes() - early < 500));
    }

    public static class Tenant implements Supplier<String> { public String get() { return "old tenant"; } }

    @SuppressWarnings("unchecked")
    static WeakReference<ClassLoader> redefineTenant() throws Exception {
        ClassLoader loader = new Isolated().with("Redefining$Tenant", Isolated.bytesOf("Redefining$Tenant"));
        Supplier<String> tenant = (Supplier<String>) loader.loadClass("Redefining$Tenant").getConstructor().newInstance();
        reword(tenant.getClass(), "new");
        for (int i = 0; i < 3000; i++) tenant.get();
        agent.retransformClasses(tenant.getClass());
        System.out.println(tenant.get());
        return new WeakReference<>(loader);
    }

    static byte[] edited(byte[] file, Function<ClassVisitor, ClassVisitor> edit) {
        ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
        new ClassReader(asVersion17(file)).accept(edit.apply(writer), 0);
        return writer.toByteArray();
    }

    public static class Parent { public static Parent make() { return new Child(); } }
    public static class Child extends Parent {}

    /** Has Parent and Child in version 49, and Child only when it is told to. */
    static class Reluctant extends ClassLoader {
        boolean hasChild;

        Reluctant() { super(null); }

        @Override protected Class<?> findClass(String name) throws ClassNotFoundException {
            if (name.endsWith("Child") && !hasChild) throw new ClassNotFoundException(name);
            byte[] file = Isolated.bytesOf(name);
            file[7] = V1_5;
            return defineClass(name, file, 0, file.length);
        }
    }

    static void linking() throws Exception {
        Reluctant loader = new Reluctant();
        Class<?> parent = loader.loadClass("Redefining$Parent");
        Show.effect("too early", () -> agent.retransformClasses(parent));
        loader.hasChild = true;
        System.out.println(parent.getMethod("make").invoke(null).getClass());
        Show.effect("an old class that takes its subclass for itself", () -> agent.retransformClasses(parent));
    }

    static void retransform(Class<?>... types) {
        try {
            agent.retransformClasses(types);
        } catch (UnmodifiableClassException e) {
            throw new AssertionError(e);
        }
    }

    static void overlaps() throws Exception {
        List<String> calls = new CopyOnWriteArrayList<>();
        Thread rival = new Thread(() -> retransform(Child.class), "rival");
        retransform(Child.class);
        agent.addTransformer(transformer("Redefining$Parent", file -> {
            calls.add("Parent");
            if (calls.size() < 10) retransform(Child.class);
            if (rival.getState() == Thread.State.NEW) rival.start();
            Show.effect("the rival has its chance", () -> rival.join(100));
            calls.add("it waits: " + rival.isAlive());
            return null;
        }), true);
        retransform(Child.class, Parent.class);
        rival.join();
        System.out.println(calls);

        // Each of these has nearly as many constants as a class can.
        ClassDefinition[] twice = new ClassDefinition[2];
        Arrays.setAll(twice, which -> new ClassDefinition(Late.class, edited(reworded(Isolated.bytesOf("Redefining$Late"), "number " + which),
                next -> new ClassVisitor(ASM9, next) {
                    @Override public void visitEnd() {
                        AnnotationVisitor annotation = visitAnnotation("LAbsent;", true);
                        annotation.visit("value", java.util.stream.IntStream.range(0, 32_760).map(i -> 2 * i + which).toArray());
                        annotation.visitEnd();
                    }
                })));
        agent.redefineClasses(twice);
        retransform(Late.class);
        System.out.println(Late.text() + " " + Late.class.getDeclaringClass());
    }

    static void surroundings() throws Exception {
        retransform(java.sql.Date.class);
        Show.effect("cut short", () -> redefine(java.sql.Time.class, new byte[20]));
        System.out.println("reads the agent: " + java.sql.Date.class.getModule().canRead(Redefining.class.getModule()));
        for (String left : List.of("Redefining$Late", "nothing")) {
            redefine(Redefining.class, edited(Isolated.bytesOf("Redefining"), next -> new ClassVisitor(ASM9, next) {
                @Override public void visit(int version, int access, String name, String signature, String base, String[] interfaces) {
                    super.visit(Isolated.bytesOf("Redefining")[7], access, name, signature, base, interfaces);
                }
                @Override public void visitInnerClass(String name, String outer, String simple, int access) {
                    if (!name.equals(left)) super.visitInnerClass(name, outer, simple, access);
                }
            }));
            System.out.println(List.of(Redefining.class.getDeclaredClasses()).contains(Late.class));
        }
    }

    static final String COUNTER = "java/util/concurrent/atomic/AtomicInteger";

    /** Has the method add its calls to BootCounter.count. */
    static void countCalls(Class<?> type, String method) {
        agent.addTransformer(transformer(Type.getInternalName(type), file -> edited(file, next -> new ClassVisitor(ASM9, next) {
            @Override public MethodVisitor visitMethod(int access, String name, String descriptor, String signature, String[] thrown) {
                return new MethodVisitor(ASM9, super.visitMethod(access, name, descriptor, signature, thrown)) {
                    @Override public void visitCode() {
                        if (!method.equals(name + descriptor)) return;
                        visitFieldInsn(GETSTATIC, "BootCounter", "count", "L" + COUNTER + ";");
                        visitMethodInsn(INVOKEVIRTUAL, COUNTER, "incrementAndGet", "()I", false);
                        visitInsn(POP);
                    }
                };
            }
        })), true);
        retransform(type);
    }

    static volatile int finalized;

    static void intrinsics() throws Exception {
        ClassWriter writer = new ClassWriter(0);
        writer.visit(V17, ACC_PUBLIC, "BootCounter", null, "java/lang/Object", null);
        writer.visitField(ACC_PUBLIC | ACC_STATIC, "count", "L" + COUNTER + ";", null, null);
        try (var jar = new java.util.jar.JarOutputStream(new java.io.FileOutputStream("counter.jar"))) {
            jar.putNextEntry(new java.util.jar.JarEntry("BootCounter.class"));
            jar.write(writer.toByteArray());
        }
        agent.appendToBootstrapClassLoaderSearch(new java.util.jar.JarFile("counter.jar"));
        var count = new java.util.concurrent.atomic.AtomicInteger();
        Class.forName("BootCounter").getField("count").set(null, count);
        long[] array = new long[64];
        Runnable fills = () -> { for (int i = 0; i < 100_000; i++) Arrays.fill(array, i); };
        retransform(Late.class);
        fills.run();
        countCalls(Arrays.class, "fill([JJ)V");
        fills.run();
        System.out.println("filled: " + count.get());

        countCalls(Object.class, "<init>()V");
        for (int i = 0; i < 20_000; i++) new Child();
        System.out.println("constructed: " + (count.get() >= 120_000));
        new Object() { @Override protected void finalize() { finalized++; } };
        System.out.println("finalized: " + Collect.until(() -> finalized == 1));
    }

    public static void main(String[] args) throws Throwable {
        switch (args[0]) {
            case "calls" -> calls();
            case "frames" -> frames();
            case "refusals" -> refusals();
            case "retransforming" -> retransforming();
            case "library" -> library();
            case "linking" -> linking();
            case "overlaps" -> overlaps();
            case "surroundings" -> surroundings();
            case "intrinsics" -> intrinsics();
            case "queries" -> queries();
            case "prefixes" -> prefixes(args[1]);
            case "many" -> many(Integer.parseInt(args[1]));
            case "unloading" -> {
                WeakReference<ClassLoader> loader = redefineTenant();
                System.out.println("unloaded: " + Collect.until(() -> loader.refersTo(null)));
            }
            default -> throw new IllegalArgumentException(args[0]);
        }
    }
}
