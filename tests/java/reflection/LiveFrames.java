// flags: --add-opens=java.base/java.lang=ALL-UNNAMED
import java.lang.reflect.Method;
import java.util.Arrays;

/** The library's internal walker shows the locals, operands and locks of interpreted, compiled and inlined calls. */
public class LiveFrames {
    static final String LOCK = "lock";
    static StackWalker walker;
    static String seen;

    static Object call(Object target, String name) {
        try {
            Method method = Class.forName("java.lang.LiveStackFrame").getMethod(name);
            method.setAccessible(true);
            return method.invoke(target);
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    static String strings(Object slots) { return Arrays.stream((Object[]) slots).filter(String.class::isInstance).distinct().toList().toString(); }

    static int look() {
        seen = walker.walk(frames -> frames.skip(1).limit(2).map(frame -> frame.getMethodName() + strings(call(frame, "getLocals"))
                + strings(call(frame, "getStack")) + strings(call(frame, "getMonitors"))).toList()).toString();
        return 0;
    }

    static int inner(String local, boolean looks) { return local.indexOf('c', looks ? look() : 0) + local.length(); }

    static int outer(String first, String second, boolean looks) {
        synchronized (LOCK) {
            return inner(second, looks) + first.length() + second.length();
        }
    }

    public static void main(String[] args) {
        walker = (StackWalker) call(null, "getStackWalker");
        for (int i = 0; i <= 30_000; i++) {
            outer("first", "second", i % 100 == 0);
            if (i % 10_000 == 0) System.out.println(seen);
        }
    }
}
