import java.util.Arrays;

/** Prints what a piece of code returns or throws, so that two VMs can be compared line by line. */
public final class Show {
    public interface Value { Object get() throws Throwable; }
    public interface Action { void run() throws Throwable; }

    /** The result, or the exception with its message. */
    public static void value(String label, Value value) { System.out.println(label + ": " + outcome(value, true)); }

    /** The result, or only the classes of the exception and its causes: for messages that are the VM's own choice. */
    public static void kind(String label, Value value) { System.out.println(label + ": " + outcome(value, false)); }

    public static void effect(String label, Action action) { value(label, () -> { action.run(); return "done"; }); }

    public static void failure(String label, Action action) { kind(label, () -> { action.run(); return "done"; }); }

    private static String outcome(Value value, boolean withMessages) {
        try {
            String wrapped = Arrays.deepToString(new Object[] {value.get()});
            return wrapped.substring(1, wrapped.length() - 1);
        } catch (Throwable thrown) {
            StringBuilder text = new StringBuilder("threw");
            for (Throwable cause = thrown; cause != null; cause = cause.getCause()) {
                text.append(cause == thrown ? " " : " <- ").append(withMessages ? cause : cause.getClass().getName());
            }
            return text.toString();
        }
    }
}
