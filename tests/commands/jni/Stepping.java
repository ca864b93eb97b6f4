import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import rapidan.Collector;
import rapidan.Collector.Point;

/** Hazards 1, 17, 18 and 47 by way of JNI, with the collector held. The argument is the path of stepping.c's library. */
public class Stepping {
    static native Object get(Object holder, Class<?> declarer, String name);
    static native void clear(Object holder, Class<?> declarer, String name);
    static native void set(Object holder, Class<?> declarer, String name, Object value);
    static native void setElement(Object[] array, Object value);
    static native void holdWeakly(Object object);
    static native Object getWeak();

    static Object[] strong;
    Object field;

    static Stepping filled() {
        Stepping holder = new Stepping();
        holder.field = new Object();
        return holder;
    }

    static void fields() {
        Stepping holder = filled();
        Collector.runUntil(Point.AFTER_MARK_ROOTS);
        Object[] hidden = {holder.field};
        clear(holder, Stepping.class, "field");
        Collector.runUntil(Point.AFTER_FINAL_MARK);
        System.out.println("overwritten: " + Collector.look(hidden, 0).mark);
        Collector.finishCycle();

        holder = filled();
        Object item = holder.field;
        Collector.runUntil(Point.BEFORE_UPDATING);
        System.out.println("is the copy: " + (get(holder, Stepping.class, "field") == item));
        Collector.finishCycle();
    }

    static void youngIntoOld() {
        Stepping holder = new Stepping();
        Object[] array = new Object[1];
        System.gc();
        set(holder, Stepping.class, "field", new Object());
        setElement(array, new Object());
        System.out.println("remembered: " + Collector.look(holder, "field").isRemembered + " " + Collector.look(array, 0).isRemembered);
        Collector.collectYoung();
    }

    static void weakLoads(Point point) {
        strong = new Object[] {new Object(), new Object()};
        Reference<Object> reference = new WeakReference<>(strong[0]);
        holdWeakly(strong[1]);
        Collector.runUntil(Point.BEFORE_FREEING);
        strong = null;
        Collector.runUntil(point);
        Object referent = get(reference, Reference.class, "referent"), weak = getWeak();
        Collector.finishCycle();
        System.out.println(point + ": " + (referent != null) + " " + (weak != null) + ", and still: " + (reference.get() == referent && getWeak() == weak));
    }

    public static void main(String[] arguments) {
        System.load(arguments[0]);
        fields();
        youngIntoOld();
        weakLoads(Point.BEFORE_FINAL_MARK);
        weakLoads(Point.AFTER_FINAL_MARK);
    }
}
