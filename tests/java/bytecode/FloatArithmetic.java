/** Every float instruction, with NaN, infinities, subnormals and both zeroes. */
public class FloatArithmetic {
    static double apply(int operation, float a, float b) {
        switch (operation) {
            case 0: return a + b;
            case 1: return a - b;
            case 2: return a * b;
            case 3: return a / b;
            case 4: return a % b;
            case 5: return -a;
            case 6: return (a < b ? 1 : 0) | (a <= b ? 2 : 0) | (a > b ? 4 : 0) | (a >= b ? 8 : 0) | (a == b ? 16 : 0);
            case 7: return (!(a < b) ? 1 : 0) | (!(a <= b) ? 2 : 0) | (!(a > b) ? 4 : 0) | (!(a >= b) ? 8 : 0) | (a != b ? 16 : 0);
            case 8: return (a < 0 ? 1 : 0) | (a <= 0 ? 2 : 0) | (a > 0 ? 4 : 0) | (a >= 0 ? 8 : 0) | (a == 0 ? 16 : 0) | (a != 0 ? 32 : 0);
            case 9: return a + 0;
            case 10: return a - 0;
            case 11: return 0 - a;
            case 12: return a * 0;
            case 13: return a * 1;
            case 14: return a / 2;
            case 15: return a / 3;
            case 16: return a - a;
            case 17: return a * b + a;
            case 18: return a + b - b;
            case 19: return a == a ? 1 : 0;
            case 20: return a > b ? a : b;
            case 21: return a <= 0 ? 0 - a : a;
            default: throw new AssertionError();
        }
    }

    public static void main(String[] args) {
        for (int operation = 0; operation < 22; operation++) {
            Digest digest = new Digest();
            for (int round = 0; round < 10; round++) {
                for (float a : Edges.FLOATS) {
                    for (float b : Edges.FLOATS) digest.add(apply(operation, a, b));
                }
            }
            digest.print("case ".concat(Integer.toString(operation)));
        }
    }
}
