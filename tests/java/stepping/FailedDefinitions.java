import java.lang.invoke.MethodHandles;
import java.lang.management.ManagementFactory;
import java.util.Arrays;
import rapidan.Collector;

/** Definitions that fail take no memory for good, and none that is not counted. */
public class FailedDefinitions {
    static class Tiny {}

    static class Definer extends ClassLoader {
        boolean tryDefine(byte[] file) {
            try {
                return defineClass(null, file, 0, file.length) != null;
            } catch (LinkageError e) {
                return false;
            }
        }
    }

    public static void main(String[] args) throws Throwable {
        byte[] file = Isolated.bytesOf("FailedDefinitions$Tiny"), cutShort = Arrays.copyOf(file, file.length - 1);
        Definer definer = new Definer();
        Expect.that(definer.tryDefine(file) && !definer.tryDefine(file));
        long handles = Collector.lookAtLoader(definer).get().handles.size();
        for (int i = 0; i < 100; i++) definer.tryDefine(file);
        Expect.that(Collector.lookAtLoader(definer).get().handles.size() == handles, handles);

        var pool = ManagementFactory.getMemoryPoolMXBeans().stream().filter(each -> each.getName().equals("Metaspace")).findAny().get();
        System.gc();
        Collector.runUntil(Collector.Point.AFTER_INIT_MARK);
        long before = pool.getUsage().getUsed();
        for (int i = 0; i < 2000; i++) {
            try {
                MethodHandles.lookup().defineHiddenClass(cutShort, false);
            } catch (ClassFormatError e) {
                continue;
            }
        }
        Expect.that(pool.getUsage().getUsed() > before + 2000 * 100, before);
        Collector.finishCycle();
        Expect.done();
    }
}
