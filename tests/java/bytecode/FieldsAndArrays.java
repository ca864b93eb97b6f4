/** Loads and stores of every width, with the sign or zero extension of each. */
public class FieldsAndArrays {
    static class Parent { byte b; long j; boolean z; Object l; }
    static class Child extends Parent { char c; double d; short s; float f; int i; byte b; volatile long vj; volatile byte vb; }

    static boolean z;
    static byte b;
    static char c;
    static short s;
    static int i;
    static long j;
    static float f;
    static volatile double d;
    static Object l;

    static void fields(Digest out, Child o, long v) {
        out.add(o.b).add(o.c).add(o.s).add(o.i).add(o.j).add(o.f).add(o.d).add(o.z).add(o.l == o).add(((Parent) o).b);
        o.b = (byte) v; o.c = (char) v; o.s = (short) v; o.i = (int) v; o.f = v; o.d = v; o.z = v < 0;
        o.l = v > 0 ? o : null;
        ((Parent) o).b = (byte) ~v;
        out.add(o.j += v).add(o.vj--).add(o.vb += v).add(o.i++).add(o.b);
    }

    static void statics(Digest out, long v) {
        out.add(z).add(b).add(c).add(s).add(i).add(j).add(f).add(d).add(l == null);
        z = !z; b += v; c += v; s += v; i += v; j += v; f = v; d = v; l = z ? out : null;
    }

    static void arrays(Digest out, long v, int at) {
        boolean[] zs = new boolean[3]; byte[] bs = new byte[3]; char[] cs = new char[3]; short[] ss = new short[3];
        int[] is = new int[3]; long[] js = new long[3]; float[] fs = new float[3]; double[] ds = new double[3];
        Object[] ls = new Object[3];
        zs[at] = v > 0; bs[at] = (byte) v; cs[at] = (char) v; ss[at] = (short) v; is[at] = (int) v; fs[at] = v; ls[at] = ls;
        out.add(js[at] += v).add(ds[at] = v).add(is[at]++).add(js[at]--).add(bs[at] >>>= 1);
        for (int k = 0; k < zs.length; k++) {
            out.add(zs[k]).add(bs[k]).add(cs[k]).add(ss[k]).add(is[k]).add(js[k]).add(fs[k]).add(ds[k]).add(ls[k] == ls);
        }
    }

    static void dimensions(Digest out, int n) {
        long[][][] full = new long[2][n][3];
        String[][][] partial = new String[n + 1][2][];
        if (n > 0) full[1][n - 1][2] = n;
        out.add(full[1].length).add(full[0] == full[1]).add(partial[n][1] == null).add(n > 0 ? full[1][n - 1][2] : -1);
        out.add(full.clone()[1] == full[1]).add(partial[0].getClass() == String[][].class);
    }

    public static void main(String[] args) {
        Digest fields = new Digest(), statics = new Digest(), arrays = new Digest(), dimensions = new Digest();
        Child child = new Child();
        for (int round = 0; round < 20_000; round++) {
            long value = Edges.LONGS[round % Edges.LONGS.length] + Edges.INTS[round % Edges.INTS.length];
            fields(fields, child, value);
            statics(statics, value);
            arrays(arrays, value, round % 3);
            dimensions(dimensions, round % 4);
        }
        fields.print("fields");
        statics.print("statics");
        arrays.print("arrays");
        dimensions.print("dimensions");
    }
}
