// jars: /usr/share/java/asm.jar
import java.lang.invoke.*;
import java.lang.reflect.InvocationTargetException;
import java.util.Arrays;
import org.objectweb.asm.Opcodes;

/** Every question that Class can put to the VM, about classes that have no class file or a strange one. */
public class OddClasses implements Opcodes {
    static class Nested {}
    record Pair(int left, int right) {}

    static final String[] QUESTIONS = ("getSimpleName getModifiers getDeclaringClass getEnclosingClass getEnclosingMethod "
        + "getDeclaredClasses getNestHost getNestMembers getPermittedSubclasses getRecordComponents getSigners getInterfaces "
        + "getGenericSuperclass getDeclaredFields getDeclaredConstructors getAnnotations getAnnotatedSuperclass").split(" ");

    static void ask(String label, Class<?> type) throws ReflectiveOperationException {
        for (String question : QUESTIONS) {
            Object answer;
            try {
                answer = Class.class.getMethod(question).invoke(type);
            } catch (InvocationTargetException e) {
                answer = e.getCause().getClass();
            }
            System.out.println(label + " " + question + " " + Arrays.deepToString(new Object[] {answer}).replaceAll("0x\\p{XDigit}+", ""));
        }
        Show.kind(label + " method", () -> MethodHandles.lookup().findVirtual(type, "hashCode", MethodType.methodType(int.class)) != null);
        Show.kind(label + " field", () -> MethodHandles.lookup().findGetter(type, "length", int.class));
    }

    static Class<?> nested(Forge forge, int access) throws ClassNotFoundException {
        forge.writer.visitInnerClass("Outer$Inner", null, "Inner", access);
        return Forge.load(forge);
    }

    public static void main(String[] args) throws Exception {
        for (Class<?> type : new Class<?>[] {void.class, int[].class, Nested[][].class, Pair[].class}) ask(type.getName(), type);
        ask("hidden", MethodHandles.lookup().defineHiddenClass(Isolated.bytesOf("OddClasses$Nested"), false).lookupClass());
        ask("parted from its outer class", new Isolated("OddClasses$Nested").loadClass("OddClasses$Nested"));
        int meaningless = ACC_VOLATILE | ACC_TRANSIENT | ACC_NATIVE | ACC_STRICT;
        ask("spare bits", Forge.load(new Forge(V17, ACC_PUBLIC | ACC_PRIVATE | ACC_STATIC | meaningless, "Odd", Forge.OBJECT)));
        ask("nested with spare bits", nested(Forge.type("Outer$Inner"), ACC_PUBLIC | ACC_SUPER | meaningless));
        ask("old interface", nested(new Forge(V1_4, ACC_INTERFACE, "Outer$Inner", Forge.OBJECT), ACC_INTERFACE));

        String huge = "a".repeat(70_000);
        for (String name : new String[] {huge, "[L" + huge + ";", "", "[", "[L;", "[V", "Ljava.lang.String;", "a\0b", "\ud800", "%s%n", "int"}) {
            Show.kind("class", () -> Class.forName(name));
            Show.kind("boot class", () -> Class.forName(name, false, null));
            Show.kind("member", () -> MethodHandles.lookup().findStaticGetter(OddClasses.class, name, int.class));
        }
    }
}
