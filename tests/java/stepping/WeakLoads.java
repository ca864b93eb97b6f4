// flags: -XX:+VerifyGC -XX:+EvacuateEveryRegion -Xbatch --add-opens=java.base/java.lang.ref=ALL-UNNAMED
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.lang.reflect.Field;
import java.util.Arrays;
import rapidan.Collector;
import rapidan.Collector.Point;
import rapidan.ObjectView.Mark;

/** Hazards 17, 18, 19 and 47: a weak load saves its object before Final Mark, and never after; a look saves nothing. */
public class WeakLoads {
    interface Load { Object from(Reference<?> reference) throws Throwable; }

    static final Field REFERENT = Raw.field(Reference.class, "referent");
    static final long OFFSET = Raw.UNSAFE.objectFieldOffset(REFERENT);
    static final MethodHandle GETTER;
    static final VarHandle HANDLE;

    static {
        try {
            GETTER = MethodHandles.lookup().unreflectGetter(REFERENT);
            HANDLE = MethodHandles.privateLookupIn(Reference.class, MethodHandles.lookup()).unreflectVarHandle(REFERENT);
        } catch (IllegalAccessException e) {
            throw new AssertionError(e);
        }
    }

    static final Load[] LOADS = {
        reference -> reference.get(),
        reference -> REFERENT.get(reference),
        reference -> Raw.UNSAFE.getObject(reference, OFFSET),
        reference -> Raw.UNSAFE.getObjectVolatile(reference, OFFSET),
        reference -> (Object) GETTER.invokeExact(reference),
        reference -> (Object) HANDLE.getAcquire(reference),
    };

    /** Holds the referents until just before the cycle, as another cycle may come first. */
    static Object[] strong;
    static int serial;

    static Reference<?>[] weakOnly(Point point, ReferenceQueue<Object> queue, Object... objects) {
        Reference<?>[] references = Arrays.stream(objects).map(object -> new WeakReference<>(object, queue)).toArray(Reference[]::new);
        strong = objects;
        objects = null;
        Collector.runUntil(Point.BEFORE_FREEING);
        strong = null;
        Collector.runUntil(point);
        return references;
    }

    static void loads(Point point) throws Throwable {
        Reference<?>[] references = weakOnly(point, null, Arrays.stream(LOADS).map(load -> new Object()).toArray());
        Object[] loaded = new Object[LOADS.length];
        for (int i = 0; i < LOADS.length; i++) {
            Expect.that(Collector.look(references[i], "referent").mark == Mark.UNMARKED, "route", i);
            loaded[i] = LOADS[i].from(references[i]);
            Expect.that((loaded[i] == null) == (point == Point.AFTER_FINAL_MARK), "route", i);
        }
        Collector.finishCycle();
        for (int i = 0; i < LOADS.length; i++) Expect.that(references[i].get() == loaded[i], "route", i, point);
    }

    static void aLiveReferentIsReadAsItsCopy() throws Throwable {
        Object referent = new Object();
        Reference<?>[] references = Arrays.stream(LOADS).map(load -> new WeakReference<>(referent)).toArray(Reference[]::new);
        Collector.runUntil(Point.BEFORE_UPDATING);
        for (int i = 0; i < LOADS.length; i++) Expect.that(LOADS[i].from(references[i]) == referent, "route", i);
        Collector.finishCycle();
    }

    static boolean isCleared(Reference<?> reference) { return reference.refersTo(null); }

    static String text() { return new StringBuilder("interned ").append(serial).toString(); }

    static void interning(Point point) {
        serial++;
        Reference<?> first = weakOnly(point, null, text().intern())[0];
        String twin = text(), interned = twin.intern();
        Expect.that((interned == twin) == (point.compareTo(Point.AFTER_FINAL_MARK) >= 0), "intern()");
        Collector.finishCycle();
        Expect.that(text().intern() == interned && first.get() == (interned == twin ? null : interned), "the table", point);
    }

    static void lookingAndClearing(Point point) throws InterruptedException {
        ReferenceQueue<Object> queue = new ReferenceQueue<>();
        Reference<?>[] references = weakOnly(point, queue, new Object(), new Object());
        boolean isDead = point == Point.AFTER_FINAL_MARK;
        Expect.that(isCleared(references[0]) == isDead, "refersTo()");
        references[1].clear();
        Collector.finishCycle();
        Expect.that(references[0].refersTo(null), "refersTo() has kept it alive", point);
        // One that is cleared while its referent is alive is never queued; a dead one is the collector's to queue.
        java.util.Set<Object> queued = new java.util.HashSet<>(java.util.List.of(queue.remove()));
        if (isDead) queued.add(queue.remove());
        Expect.that(queued.contains(references[0]) && queued.contains(references[1]) == isDead && queue.poll() == null, "queued", point);
    }

    public static void main(String[] args) throws Throwable {
        Reference<Object> alive = new WeakReference<>(LOADS);
        Routes.coldThenHot(() -> {
            for (Load load : LOADS) load.from(alive);
            isCleared(alive);
        }, () -> {
            aLiveReferentIsReadAsItsCopy();
            for (Point point : new Point[] {Point.AFTER_MARK_ROOTS, Point.BEFORE_FINAL_MARK, Point.AFTER_FINAL_MARK}) {
                loads(point);
                interning(point);
                lookingAndClearing(point);
            }
        });
        Expect.done();
    }
}
