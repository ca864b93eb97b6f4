import java.lang.annotation.*;
import java.lang.reflect.*;
import java.util.List;
import java.util.function.LongBinaryOperator;

/** Annotations in each place that they can stand, and the proxies that they are made of. */
public class AnnotationsAndProxies {
    @Retention(RetentionPolicy.RUNTIME) @Inherited
    @interface Rich { long big() default 1L << 40; double real() default 0.5; float small() default 2; char letter() default '\u4e16';
        String[] words() default {"a", "b"}; Class<?> type() default int[].class; ElementType place() default ElementType.FIELD; }

    @Retention(RetentionPolicy.RUNTIME) @interface Tag { int value(); }
    @Retention(RetentionPolicy.RUNTIME) @Target(ElementType.TYPE_USE) @interface Use { String value(); }

    @Rich(big = 7, words = "only") static class Parent {}

    static class Child extends @Use("parent") Parent {
        @Tag(1) List<@Use("element") String> field;
        @Tag(2) Child(@Tag(3) int first) {}
        @Tag(4) @Use("result") String method(int first, @Tag(5) int second) { return null; }
    }

    record Point(@Tag(6) @Use("component") int x) {}

    public interface Service { String name(); default String twice() { return name() + name(); } }

    public static void main(String[] args) throws Exception {
        Rich rich = Child.class.getAnnotation(Rich.class);
        Show.value("inherited", () -> new Object[] {rich.big(), rich.real(), rich.small(), rich.letter(), rich.words(), rich.type(), rich.place()});
        Field field = Child.class.getDeclaredField("field");
        Method method = Child.class.getDeclaredMethod("method", int.class, int.class);
        Constructor<?> constructor = Child.class.getDeclaredConstructor(int.class);
        RecordComponent component = Point.class.getRecordComponents()[0];
        Show.value("class", Child.class::getAnnotatedSuperclass);
        Show.value("field", () -> new Object[] {field.getAnnotations(), field.getAnnotatedType()});
        Show.value("method", () -> new Object[] {method.getAnnotations(), method.getParameterAnnotations(), method.getAnnotatedReturnType()});
        Show.value("constructor", () -> new Object[] {constructor.getAnnotations(), constructor.getParameterAnnotations()});
        Show.value("component", () -> new Object[] {component.getAnnotations(), component.getAnnotatedType()});
        Show.value("of the JDK", () -> Runnable.class.getAnnotations());

        Object proxy = Proxy.newProxyInstance(Service.class.getClassLoader(), new Class<?>[] {Service.class, LongBinaryOperator.class, Runnable.class},
                (self, called, arguments) -> switch (called.getName()) {
                    case "applyAsLong" -> (long) arguments[0] * (long) arguments[1];
                    case "twice" -> InvocationHandler.invokeDefault(self, called);
                    case "run" -> throw new Exception("checked");
                    default -> called.getName();
                });
        Show.value("proxy", () -> proxy + " " + ((Service) proxy).twice() + " " + ((LongBinaryOperator) proxy).applyAsLong(6, 7));
        Show.effect("undeclared", ((Runnable) proxy)::run);
        Show.kind("wrong result", proxy::hashCode);
    }
}
