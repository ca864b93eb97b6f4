/** Every int instruction on every pair of edge values, and the constants that a compiler rewrites. */
public class IntArithmetic {
    static long apply(int operation, int a, int b) {
        switch (operation) {
            case 0: return a + b;
            case 1: return a - b;
            case 2: return a * b;
            case 3: return b == 0 ? 0 : a / b;
            case 4: return b == 0 ? 0 : a % b;
            case 5: return -a;
            case 6: return a << b;
            case 7: return a >> b;
            case 8: return a >>> b;
            case 9: return a & b;
            case 10: return a | b;
            case 11: return a ^ b;
            case 12: return ~a;
            case 13: return (a < b ? 1 : 0) | (a <= b ? 2 : 0) | (a > b ? 4 : 0) | (a >= b ? 8 : 0) | (a == b ? 16 : 0);
            case 14: return (!(a < b) ? 1 : 0) | (!(a <= b) ? 2 : 0) | (!(a > b) ? 4 : 0) | (!(a >= b) ? 8 : 0) | (a != b ? 16 : 0);
            case 15: return (a < 0 ? 1 : 0) | (a <= 0 ? 2 : 0) | (a > 0 ? 4 : 0) | (a >= 0 ? 8 : 0) | (a == 0 ? 16 : 0) | (a != 0 ? 32 : 0);
            case 16: return a / 1 + b / -1;
            case 17: return a / 2;
            case 18: return a / -2;
            case 19: return a / 3;
            case 20: return a / 7;
            case 21: return a / -7;
            case 22: return a / 10;
            case 23: return a / 1024;
            case 24: return a % 1 + b % -1;
            case 25: return a % 2;
            case 26: return a % -8;
            case 27: return a % 7;
            case 28: return a % 1000;
            case 29: return a * 3 + b * 5;
            case 30: return a * 9 - b * -1;
            case 31: return a * 8 + b * 0;
            case 32: return a * -16;
            case 33: return a << 32;
            case 34: return a >> 33;
            case 35: return a >>> -1;
            case 36: return a << 64;
            case 37: return a << 3 >> 3;
            case 38: return a << 3 >>> 3;
            case 39: return a >>> 20 >>> 20;
            case 40: return a >> 40 >> 40;
            case 41: return a << 7 | a >>> -7;
            case 42: return a << b | a >>> -b;
            case 43: return a + 1 > a ? 1 : 0;
            case 44: return a - b < 0 ? 1 : 0;
            case 45: return a + b - b;
            case 46: return a - a + (b ^ b);
            case 47: return a + 4 * b + 100;
            case 48: return a & 0xff | b & 0xffff0000;
            case 49: return a > b ? a : b;
            case 50: return a < 0 ? -a : a;
            case 51: return a / Integer.MIN_VALUE + b % Integer.MIN_VALUE;
            case 52: return a / Integer.MAX_VALUE;
            case 53: return (byte) a + (short) b;
            case 54: return (char) a;
            case 55: return (long) a * b;
            case 56: return (long) (a + b);
            case 57: return a & 0xffffffffL;
            case 58: return a += 127;
            case 59: return a -= 129;
            case 60: return a += 32767;
            case 61: return a++ + ++a - b-- * --b;
            default: throw new AssertionError();
        }
    }

    public static void main(String[] args) {
        for (int operation = 0; operation < 62; operation++) {
            Digest digest = new Digest();
            for (int round = 0; round < 10; round++) {
                for (int a : Edges.INTS) {
                    for (int b : Edges.INTS) digest.add(apply(operation, a, b));
                }
            }
            digest.print("case ".concat(Integer.toString(operation)));
        }
    }
}
