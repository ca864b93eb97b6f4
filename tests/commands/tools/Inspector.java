// jars: /usr/share/visualvm/visualvm/modules/org-graalvm-visualvm-lib-jfluid-heap.jar
import java.io.File;
import org.graalvm.visualvm.lib.jfluid.heap.*;

/** Reads a dump of Served with VisualVM's reader. */
public class Inspector {
    public static void main(String[] args) throws Exception {
        Heap heap = HeapFactory.createHeap(new File(args[0]));
        Instance item = (Instance) heap.getJavaClassByName("Served").getValueOfStaticField("items");
        System.out.println(item.getJavaClass().getInstancesCount() + " " + item.getValueOfField("number"));
        System.out.println(((PrimitiveArrayInstance) item.getValueOfField("weights")).getValues());
        System.out.println(heap.getSystemProperties().getProperty("java.vm.name"));
        Instance holder = item;
        while (holder != null && !holder.isGCRoot()) holder = holder.getNearestGCRootPointer();
        System.out.println("rooted: " + (holder != null));
        for (GCRoot root : heap.getGCRoots())
            if (root instanceof ThreadObjectGCRoot thread)
                for (StackTraceElement frame : thread.getStackTrace())
                    if (frame.getClassName().equals("Served")) System.out.println(frame.getMethodName());
        Instance proxy = (Instance) heap.getJavaClassByName("Served").getValueOfStaticField("loader");
        ObjectArrayInstance handles = (ObjectArrayInstance) proxy.getJavaClass().getValueOfStaticField("<loader data>");
        System.out.println("holds its loader: " + handles.getValues().contains(proxy.getJavaClass().getClassLoader()));
    }
}
