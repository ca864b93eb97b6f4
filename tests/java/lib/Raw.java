import java.lang.reflect.Field;
import sun.misc.Unsafe;

/** What the language keeps from a program: private fields, and Unsafe. */
public final class Raw {
    public static final Unsafe UNSAFE = findUnsafe();

    public static Field field(Class<?> holder, String name) {
        try {
            Field field = holder.getDeclaredField(name);
            field.setAccessible(true);
            return field;
        } catch (NoSuchFieldException e) {
            throw new AssertionError(e);
        }
    }

    private static Unsafe findUnsafe() {
        try {
            return (Unsafe) field(Unsafe.class, "theUnsafe").get(null);
        } catch (IllegalAccessException e) {
            throw new AssertionError(e);
        }
    }
}
