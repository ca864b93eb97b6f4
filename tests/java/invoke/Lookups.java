// flags: -esa
import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.*;
import java.util.List;

/** What a lookup resolves each kind of member to, and why it refuses, with the library's own assertions on. */
public class Lookups {
    interface Shape {
        default String kind() { return "default"; }
        String name();
        private String secret() { return "private"; }
        static String make() { return "static"; }
    }
    static abstract class Base implements Shape {
        int count;
        static final String CONSTANT = "constant";
        final String fixed() { return "final"; }
    }
    static class Leaf extends Base {
        public String name() { return "leaf"; }
        public String toString() { return "a leaf"; }
    }
    record Point(int x) {}

    static final MethodHandles.Lookup LOOKUP = MethodHandles.lookup();
    static final MethodType TEXT = methodType(String.class);

    static void show(String label, Show.Value finder) {
        Show.value(label, () -> {
            MethodHandle handle = (MethodHandle) finder.get();
            return LOOKUP.revealDirect(handle) + " gives " + (handle.type().parameterCount() == 0 ? handle.invoke() : handle.invoke(new Leaf()));
        });
    }

    public static void main(String[] args) throws Throwable {
        for (Class<?> type : List.of(Shape.class, Base.class, Leaf.class))
            for (String name : List.of("kind", "name", "secret", "fixed", "toString", "make"))
                show(type.getSimpleName() + "." + name, () -> LOOKUP.findVirtual(type, name, TEXT));
        show("static", () -> LOOKUP.findStatic(Shape.class, "make", TEXT));
        show("static, not inherited", () -> LOOKUP.findStatic(Leaf.class, "make", TEXT));
        show("constructor", () -> LOOKUP.findConstructor(Leaf.class, methodType(void.class)));
        show("abstract constructor", () -> LOOKUP.findConstructor(Base.class, methodType(void.class)));
        show("no constructor", () -> LOOKUP.findConstructor(Leaf.class, methodType(void.class, int.class)));
        show("unreflected", () -> LOOKUP.unreflect(Shape.class.getMethod("kind")));
        show("inherited field", () -> LOOKUP.findGetter(Leaf.class, "count", int.class));
        show("static field", () -> LOOKUP.findStaticGetter(Leaf.class, "CONSTANT", String.class));
        Show.kind("not static", () -> LOOKUP.findStaticGetter(Leaf.class, "count", int.class));
        show("wrong type", () -> LOOKUP.findGetter(Leaf.class, "count", long.class));
        Show.kind("private field", () -> LOOKUP.findGetter(String.class, "hash", int.class));
        Show.kind("private method", () -> LOOKUP.findVirtual(String.class, "isLatin1", methodType(boolean.class)));
        Show.kind("record field", () -> { var field = Point.class.getDeclaredField("x"); field.setAccessible(true); return LOOKUP.unreflectSetter(field); });
        Show.kind("primitive", () -> LOOKUP.findVirtual(int.class, "toString", TEXT));
        Show.value("caller-sensitive", () -> LOOKUP.findStatic(MethodHandles.class, "lookup", methodType(MethodHandles.Lookup.class)).invoke().getClass());
        Show.value("invoke by reflection", () -> MethodHandle.class.getMethod("invoke", Object[].class).invoke(MethodHandles.zero(int.class), (Object) null));
    }
}
