/** Brings the VM down from native code. The arguments are the path of crashing.c's library, and a way. */
public class Crashing {
    static native void writeThroughNull();
    static native int overflowStack(int depth);
    static native void giveUp();

    public static void main(String[] arguments) {
        System.load(arguments[0]);
        System.gc();
        switch (arguments[1]) {
            case "null" -> writeThroughNull();
            case "stack" -> overflowStack(0);
            default -> giveUp();
        }
    }
}
