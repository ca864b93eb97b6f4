// flags: -XX:+VerifyGC -XX:+StressClassUnloading -XX:CompileThreshold=100000
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Field;
import rapidan.Collector;

/** Hazard 36: what code has taken for a constant is replaced, and the code then uses it while a cycle marks. */
public class ReplacedConstant {
    static final int[] CONSTANT = {42};
    static final MethodHandle CHOICE = choice();
    static final String TEXT = new String(new char[] {'a', 'b'});
    static String textCopy;
    static boolean endsCycle;
    static int[] copy;

    static void copyConstant() { copy = CONSTANT; }

    static void aFinalFieldIsOverwritten() throws ReflectiveOperationException {
        Field field = Raw.field(ReplacedConstant.class, "CONSTANT");
        copyConstant();
        boolean hasCode = Collector.compile(ReplacedConstant.class, "copyConstant");
        Expect.that(field.get(null) == copy, "reflection reads another object");
        Expect.that(Collector.lookAtCode(ReplacedConstant.class, "copyConstant").isPresent() == hasCode, "reading ends code");
        Raw.UNSAFE.putObject(Raw.UNSAFE.staticFieldBase(field), Raw.UNSAFE.staticFieldOffset(field), new int[] {42});
        copy = null;
        Collector.runUntil(Collector.Point.BEFORE_FINAL_MARK);
        copyConstant();
        Collector.finishCycle();
        System.gc();
        Expect.that(copy[0] == 42, "the constant was freed");
    }

    static void copyText() { textCopy = new String(TEXT); }

    /** Reflection may do the same, once java.lang is open. */
    static void aFinalInstanceFieldIsOverwritten() throws NoSuchFieldException {
        long offset = Raw.UNSAFE.objectFieldOffset(String.class.getDeclaredField("value"));
        copyText();
        Collector.compile(ReplacedConstant.class, "copyText");
        Raw.UNSAFE.putObject(TEXT, offset, ((byte[]) Raw.UNSAFE.getObject(TEXT, offset)).clone());
        textCopy = null;
        Collector.runUntil(Collector.Point.BEFORE_FINAL_MARK);
        copyText();
        Collector.finishCycle();
        System.gc();
        Expect.that(textCopy.equals("ab"), "the constant was freed");
    }

    static float often(boolean isUsual, double a, float b, long c) { return 1; }

    static float seldom(boolean isUsual, double a, float b, long c) {
        if (endsCycle) Collector.finishCycle();
        return 2;
    }

    /** The library gives each branch a lambda form that counts its calls, and another once it has had enough. */
    static MethodHandle choice() {
        MethodType type = MethodType.methodType(float.class, boolean.class, double.class, float.class, long.class);
        try {
            return MethodHandles.guardWithTest(MethodHandles.identity(boolean.class),
                    MethodHandles.lookup().findStatic(ReplacedConstant.class, "often", type),
                    MethodHandles.lookup().findStatic(ReplacedConstant.class, "seldom", type));
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    static float choose(boolean isUsual) throws Throwable { return (float) CHOICE.invokeExact(isUsual, 1d, 2f, 3L); }

    static void aLambdaFormIsReplaced() throws Throwable {
        for (int i = 0; i < 1000; i++) choose(i % 200 != 0);
        Collector.compile(ReplacedConstant.class, "choose");
        for (int i = 0; i < 1000; i++) choose(false);
        for (int cycle = 0; cycle < 4; cycle++) {
            Collector.runUntil(Collector.Point.BEFORE_FINAL_MARK);
            endsCycle = true;
            Expect.that(choose(false) == 2, "a wrong result");
        }
    }

    public static void main(String[] args) throws Throwable {
        aFinalFieldIsOverwritten();
        aFinalInstanceFieldIsOverwritten();
        aLambdaFormIsReplaced();
        Expect.done();
    }
}
