import java.lang.reflect.*;
import java.util.*;

/** What a Class says about itself, for each kind of class. */
public class Mirrors {
    sealed interface Shape permits Circle, Square {}
    record Circle(double radius, List<String> tags) implements Shape {}
    static final class Square implements Shape, Cloneable {}
    private enum Suit { HEARTS {}, SPADES }
    protected abstract class Generic<T extends Comparable<T>> extends AbstractList<T[]> implements RandomAccess {}
    @interface Note {}

    static final Object IN_INITIALIZER = new Object() {};

    static List<String> sorted(Object[] items) { return items == null ? null : Arrays.stream(items).map(Object::toString).sorted().toList(); }

    public static void main(String[] args) {
        class Local {}
        Class<?>[] types = {Mirrors.class, Shape.class, Circle.class, Suit.class, Suit.HEARTS.getClass(), Generic.class, Note.class,
            Local.class, IN_INITIALIZER.getClass(), int.class, void.class, long[][].class, Suit[].class, Shape[].class, Object.class,
            java.sql.Date.class};
        for (Class<?> type : types) {
            System.out.println(type.toGenericString());
            Show.value("  names", () -> new Object[] {type.getName(), type.getSimpleName(), type.getCanonicalName(), type.descriptorString()});
            Show.value("  kind", () -> new Object[] {type.getModifiers(), type.isInterface(), type.isArray(), type.isPrimitive(), type.isEnum(),
                type.isRecord(), type.isSealed(), type.isHidden(), type.isAnonymousClass(), type.isMemberClass()});
            Show.value("  above", () -> new Object[] {type.getGenericSuperclass(), type.getInterfaces(), type.getComponentType()});
            Show.value("  around", () -> new Object[] {type.getDeclaringClass(), type.getEnclosingClass(), type.getEnclosingMethod(), type.getNestHost()});
            Show.value("  within", () -> new Object[] {sorted(type.getDeclaredClasses()), type.getNestMembers().length,
                type.getPermittedSubclasses(), type.getRecordComponents(), type.getEnumConstants()});
            Show.value("  from", () -> new Object[] {type.getModule().getName(), type.getPackageName(), type.getSigners(),
                type.getClassLoader() == null ? null : type.getClassLoader().getName(), type.desiredAssertionStatus()});
            StringBuilder assignable = new StringBuilder("  assignable ");
            for (Class<?> other : types) assignable.append(type.isAssignableFrom(other) ? '1' : '0');
            System.out.println(assignable);
        }
        Show.value("members", () -> List.of(sorted(Circle.class.getDeclaredMethods()), sorted(Suit.class.getDeclaredFields()), sorted(Generic.class.getDeclaredConstructors())));
        Show.value("component", () -> Circle.class.getRecordComponents()[1].getGenericType() + " " + Circle.class.getRecordComponents()[1].getAccessor());
        for (String name : new String[] {"[I", "[[Ljava.lang.String;", "int", "java/lang/String", "[V", "[Lno.Such;", "Ljava.lang.String;", "", "no.Such"}) {
            Show.kind("forName " + name, () -> Class.forName(name));
        }
    }
}
