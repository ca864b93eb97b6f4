/** Native code and Java each keep their own mode of arithmetic. The argument is the path of modes.c's library. */
public class Modes {
    static native boolean callChopping(Runnable callback, boolean onAnotherThread);
    static native void returnChopping();
    static native boolean diesOnceDeleted(Object argument, Runnable collect);

    static volatile double tiny = Double.MIN_NORMAL, one = 1, ten = 10;

    static void compute() { System.out.println(tiny / 2 + " " + one / ten); }

    public static void main(String[] args) {
        System.load(args[0]);
        System.out.println(callChopping(Modes::compute, false));
        System.out.println(callChopping(Modes::compute, true));
        returnChopping();
        compute();
        System.out.println(diesOnceDeleted(new byte[100], System::gc));
    }
}
