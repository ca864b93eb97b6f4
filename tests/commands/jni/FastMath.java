/** Doubles the smallest number after loading the library that its argument names. */
public class FastMath {
    static double smallest = Double.MIN_VALUE;

    public static void main(String[] arguments) {
        System.load(arguments[0]);
        System.out.println(smallest + smallest);
    }
}
