// flags: -Xmx64m -XX:SoftRefLRUPolicyMSPerMB=0
import java.lang.ref.SoftReference;

/** No OutOfMemoryError comes before all soft references are cleared, and the flag says how long they last otherwise. */
public class SoftReferences {
    static Object sink;

    public static void main(String[] args) throws Exception {
        SoftReference<Object> beforeError = new SoftReference<>(new byte[100]);
        Show.kind("more than the heap", () -> sink = new long[100_000_000]);
        System.out.println("cleared: " + beforeError.refersTo(null));
        System.out.println("an unused one dies: " + Collect.dies(new SoftReference<>(new byte[100])));
    }
}
