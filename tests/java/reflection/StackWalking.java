import java.lang.StackWalker.Option;
import java.lang.StackWalker.StackFrame;
import java.lang.invoke.MethodHandles;
import java.util.List;
import java.util.function.Supplier;

/** StackWalker and the caller-sensitive methods see the same frames, inlined or not. */
public class StackWalking {
    static final StackWalker WALKER = StackWalker.getInstance(Option.RETAIN_CLASS_REFERENCE);

    static class Callee {
        static Class<?> caller() { return WALKER.getCallerClass(); }
        static Class<?> lookupClass() { return MethodHandles.lookup().lookupClass(); }
    }

    static <T> T below(int depth, Supplier<T> bottom) { return depth == 0 ? bottom.get() : below(depth - 1, bottom); }

    static String describe(StackFrame frame) {
        return frame.getDeclaringClass().getName() + "." + frame.getMethodName() + frame.getDescriptor() + ":" + frame.getLineNumber() + "@" + frame.getByteCodeIndex();
    }

    public static List<String> frames() { return WALKER.walk(frames -> frames.map(StackWalking::describe).toList()); }

    public static void main(String[] args) throws Exception {
        below(2, StackWalking::frames).forEach(System.out::println);
        Show.value("in batches", () -> below(500, () -> WALKER.walk(frames -> frames.peek(frame -> frame.getFileName()).count())));
        Show.value("skipping", () -> below(100, () -> WALKER.walk(frames -> frames.skip(90).findFirst()).get().toStackTraceElement()));
        Show.value("past reflection", () -> StackWalking.class.getMethod("frames").invoke(null));
        Show.value("hidden frames", () -> StackWalker.getInstance(Option.SHOW_HIDDEN_FRAMES).walk(frames -> frames.anyMatch(frame -> frame.getClassName().contains("$$Lambda"))));
        int right = 0;
        for (int i = 0; i < 12_000; i++) right += Callee.caller() == StackWalking.class && Callee.lookupClass() == Callee.class ? 1 : 0;
        System.out.println(right + " callers were right");
    }
}
