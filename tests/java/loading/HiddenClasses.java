import java.lang.invoke.*;
import java.lang.invoke.MethodHandles.Lookup;
import java.lang.invoke.MethodHandles.Lookup.ClassOption;
import java.lang.ref.WeakReference;
import java.util.function.Supplier;

/** Hidden classes: nameless, nestmates on request, and unloaded on their own unless strong (hazard 30). */
public class HiddenClasses {
    public static class Template implements Supplier<Object> {
        static int instances;

        public Template() { instances++; }
        public Object get() { return secret() + " " + instances + " " + (getClass() == Template.class) + " " + new Throwable().getStackTrace()[0].getMethodName(); }
    }

    static final Lookup LOOKUP = MethodHandles.lookup();
    static final byte[] BYTES = Isolated.bytesOf("HiddenClasses$Template");
    static Object kept;

    private static String secret() { return "secret"; }

    static Class<?> define(ClassOption... options) throws Exception { return LOOKUP.defineHiddenClass(BYTES, true, options).lookupClass(); }

    static Object call(Class<?> type) throws Exception { return ((Supplier<?>) type.getConstructor().newInstance()).get(); }

    static void describe() throws Exception {
        Class<?> type = define(ClassOption.NESTMATE);
        Show.value("name", () -> type.getName().matches("HiddenClasses\\$Template/0x[0-9a-f]{16}") + " " + type.getCanonicalName() + " " + type.isHidden());
        Show.value("unique", () -> !type.getName().equals(define().getName()));
        Show.value("array", () -> type.arrayType().getName().equals("[L" + type.getName() + ";"));
        Show.kind("by name", () -> Class.forName(type.getName()));
        Show.value("nestmate", () -> type.getNestHost() + " " + call(type));
        Show.kind("no nestmate", () -> call(define()));
        Show.value("class data", () -> MethodHandles.classData(LOOKUP.defineHiddenClassWithClassData(BYTES, "data", false), "_", String.class));
        Show.kind("truncated", () -> LOOKUP.defineHiddenClass(java.util.Arrays.copyOf(BYTES, BYTES.length - 9), true));
    }

    static WeakReference<Class<?>> instantiated() throws Exception {
        kept = define().getConstructor().newInstance();
        return new WeakReference<>(kept.getClass());
    }

    public static void main(String[] args) throws Exception {
        describe();
        System.out.println("weak dies: " + Collect.dies(new WeakReference<>(define())));
        System.out.println("strong survives: " + Collect.survives(new WeakReference<>(define(ClassOption.STRONG))));
        WeakReference<Class<?>> type = instantiated();
        System.out.println("an instance keeps it: " + Collect.survives(type));
        kept = null;
        System.out.println("and then it dies: " + Collect.dies(type));
        for (int i = 0; i < 1_000; i++) kept = call(define(ClassOption.NESTMATE));
        System.out.println(kept);
    }
}
