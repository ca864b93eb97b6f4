import static java.lang.invoke.MethodHandles.*;
import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.*;
import java.util.*;

/** Method handles of each kind, their combinators, and call sites that change under hot code. */
public class Handles {
    static class Parent { String who() { return "parent"; } }
    static class Child extends Parent {
        static long counter;
        double weight = 1.5;
        String who() { return "child"; }
        static Lookup lookup() { return MethodHandles.lookup(); }
    }
    static class Lazy { static { System.out.println("Lazy initialized"); } static int one() { return 1; } }

    static final Lookup LOOKUP = lookup();
    static final MutableCallSite SITE = new MutableCallSite(constant(int.class, 1));
    static final MethodHandle CURRENT = SITE.dynamicInvoker();
    static final SwitchPoint SWITCH = new SwitchPoint();
    static final MethodHandle GUARDED = SWITCH.guardWithTest(constant(int.class, 10), constant(int.class, 20));

    static long mix(int a, long b, double c, Object d) { return a + 2 * b + (long) (3 * c) + d.hashCode(); }
    static int divide(int a, int b) { return a / b; }
    static int throughSites() throws Throwable { return (int) CURRENT.invokeExact() + (int) GUARDED.invokeExact(); }

    public static void main(String[] args) throws Throwable {
        MethodType string = methodType(String.class);
        MethodHandle mix = LOOKUP.findStatic(Handles.class, "mix", methodType(long.class, int.class, long.class, double.class, Object.class));
        MethodHandle divide = LOOKUP.findStatic(Handles.class, "divide", methodType(int.class, int.class, int.class));
        MethodHandle who = LOOKUP.findVirtual(Parent.class, "who", string), size = LOOKUP.findVirtual(List.class, "size", methodType(int.class));
        Show.value("static", () -> (long) mix.invokeExact(1, 2L, 3d, (Object) "a"));
        Show.value("converted", () -> mix.invoke((byte) 1, 2, 3f, 4));
        Show.value("inexact", () -> (int) mix.invokeExact(1));
        Show.value("virtual", () -> who.invoke(new Child()));
        Show.kind("null receiver", () -> who.invoke(null));
        Show.value("special", () -> Child.lookup().findSpecial(Parent.class, "who", string, Child.class).invoke(new Child()));
        Show.value("interface", () -> size.invoke(List.of(1, 2)));
        Show.value("Object's, by an interface", () -> LOOKUP.findVirtual(Runnable.class, "toString", string).type());
        Show.value("array clone", () -> publicLookup().findVirtual(int[].class, "clone", methodType(Object.class)).invoke(new int[] {1}));
        Show.value("constructor and getter", () -> LOOKUP.findGetter(Child.class, "weight", double.class).invoke(LOOKUP.findConstructor(Child.class, methodType(void.class)).invoke()));
        Show.value("static setter", () -> { LOOKUP.findStaticSetter(Child.class, "counter", long.class).invoke(9); return Child.counter; });
        MethodHandle lazy = LOOKUP.findStatic(Lazy.class, "one", methodType(int.class));
        System.out.println("found");
        Show.value("initializes", () -> lazy.invoke());
        Show.value("unreflected", () -> LOOKUP.unreflect(String.class.getMethod("formatted", Object[].class)).invoke("%s-%s", 1, 2));
        Show.value("revealed", () -> LOOKUP.revealDirect(who) + " " + LOOKUP.revealDirect(size).reflectAs(java.lang.reflect.Method.class, LOOKUP));
        Show.kind("missing", () -> LOOKUP.findVirtual(Parent.class, "nobody", string));
        Show.kind("not static", () -> LOOKUP.findStatic(Parent.class, "who", string));
        Show.kind("missing field", () -> LOOKUP.findGetter(Child.class, "weight", int.class));
        Show.kind("private", () -> { try { return LOOKUP.findVirtual(String.class, "isLatin1", methodType(boolean.class)); } catch (IllegalAccessException e) { return e.getClass(); } });

        Show.value("permuted", () -> permuteArguments(divide, divide.type(), 1, 0).invoke(2, 10));
        Show.value("spread", () -> insertArguments(mix, 1, 5L, 6d).invokeWithArguments(1, "b"));
        Show.value("caught", () -> catchException(divide, ArithmeticException.class, dropArguments(constant(int.class, -1), 0, Exception.class)).invoke(1, 0));
        Show.value("loop", () -> countedLoop(constant(int.class, 10), constant(int.class, 0), LOOKUP.findStatic(Integer.class, "sum", divide.type())).invoke());
        Show.value("collected", () -> identity(long[].class).asCollector(long[].class, 12).invoke(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12));
        Show.value("invoker", () -> exactInvoker(divide.type()).invoke(divide, 9, 3));

        long sum = 0;
        for (int i = 0; i < 90_000; i++) {
            if (i == 40_000) SITE.setTarget(constant(int.class, 2));
            if (i == 70_000) SwitchPoint.invalidateAll(new SwitchPoint[] {SWITCH});
            sum += throughSites() + (int) divide.invokeExact(i, 1000);
        }
        System.out.println(sum);
    }
}
