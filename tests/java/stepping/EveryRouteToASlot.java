// flags: -XX:+VerifyGC -XX:+EvacuateEveryRegion -Xbatch
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicReferenceFieldUpdater;
import rapidan.Collector;
import rapidan.Collector.Point;
import rapidan.ObjectView.Mark;

/** Hazards 1, 8, 9 and 47: every route to a slot has the barriers. */
public class EveryRouteToASlot {
    static class Box implements Cloneable {
        volatile Object field;
        final Object[] array = new Object[1];

        Box(boolean inArray, Object item) {
            if (inArray) array[0] = item; else field = item;
        }

        Box copy() throws CloneNotSupportedException { return (Box) clone(); }
    }

    /** Returns what the slot held. Some also overwrite it with null; a CAS expects `old`. */
    interface Access { Object apply(Box box, Object old) throws Throwable; }

    record Route(String name, boolean inArray, boolean overwrites, Access access) {
        rapidan.ObjectView look(Box box) { return inArray ? Collector.look(box, "array", 0) : Collector.look(box, "field"); }
    }

    static final Field FIELD = Raw.field(Box.class, "field");
    static final long OFFSET = Raw.UNSAFE.objectFieldOffset(FIELD);
    static final AtomicReferenceFieldUpdater<Box, Object> UPDATER = AtomicReferenceFieldUpdater.newUpdater(Box.class, Object.class, "field");
    static final VarHandle ELEMENT = MethodHandles.arrayElementVarHandle(Object[].class), HANDLE;
    static final MethodHandle GETTER, SETTER;
    static final Object[] NOTHING = new Object[1];

    static {
        try {
            HANDLE = MethodHandles.lookup().unreflectVarHandle(FIELD);
            GETTER = MethodHandles.lookup().unreflectGetter(FIELD);
            SETTER = MethodHandles.lookup().unreflectSetter(FIELD);
        } catch (IllegalAccessException e) {
            throw new AssertionError(e);
        }
    }

    static final Route[] ROUTES = {
        new Route("putfield", false, true, (box, old) -> { Object found = box.field; box.field = null; return found; }),
        new Route("aastore", true, true, (box, old) -> { Object found = box.array[0]; box.array[0] = null; return found; }),
        new Route("Field", false, true, (box, old) -> { Object found = FIELD.get(box); FIELD.set(box, null); return found; }),
        new Route("Array", true, true, (box, old) -> { Object found = Array.get(box.array, 0); Array.set(box.array, 0, null); return found; }),
        new Route("MethodHandle", false, true, (box, old) -> { Object found = GETTER.invokeExact(box); SETTER.invokeExact(box, (Object) null); return found; }),
        new Route("Unsafe", false, true, (box, old) -> { Object found = Raw.UNSAFE.getObject(box, OFFSET); Raw.UNSAFE.putObject(box, OFFSET, null); return found; }),
        new Route("arraycopy", true, true, (box, old) -> { Object[] found = new Object[1]; System.arraycopy(box.array, 0, found, 0, 1); System.arraycopy(NOTHING, 0, box.array, 0, 1); return found[0]; }),
        new Route("Unsafe swap", false, true, (box, old) -> Raw.UNSAFE.getAndSetObject(box, OFFSET, null)),
        new Route("VarHandle swap", true, true, (box, old) -> ELEMENT.getAndSet(box.array, 0, (Object) null)),
        new Route("Unsafe CAS", false, true, (box, old) -> Raw.UNSAFE.compareAndSwapObject(box, OFFSET, old, null) ? old : null),
        new Route("updater CAS", false, true, (box, old) -> UPDATER.compareAndSet(box, old, null) ? old : null),
        new Route("element CAS", true, true, (box, old) -> ELEMENT.compareAndSet(box.array, 0, old, (Object) null) ? old : null),
        new Route("exchange", false, true, (box, old) -> HANDLE.compareAndExchange(box, old, (Object) null)),
        new Route("failed exchange", false, false, (box, old) -> HANDLE.compareAndExchange(box, (Object) NOTHING, (Object) null)),
        new Route("clone", false, false, (box, old) -> box.copy().field),
        new Route("array clone", true, false, (box, old) -> box.array.clone()[0]),
        new Route("copyOf", true, false, (box, old) -> Arrays.copyOf(box.array, 2)[0]),
    };

    static Box[] boxes() {
        return Arrays.stream(ROUTES).map(route -> new Box(route.inArray, new Object())).toArray(Box[]::new);
    }

    static Object[] itemsOf(Box[] boxes) {
        return Arrays.stream(boxes).map(box -> box.field != null ? box.field : box.array[0]).toArray();
    }

    static void overwritesAreLogged() throws Throwable {
        Box[] boxes = boxes();
        Collector.runUntil(Point.AFTER_MARK_ROOTS);
        Object[] hidden = itemsOf(boxes); // A new array, which marking does not scan.
        for (int i = 0; i < ROUTES.length; i++) {
            Expect.that(Collector.look(hidden, i).mark == Mark.UNMARKED, ROUTES[i].name, "is marked too early");
            Expect.that(ROUTES[i].access.apply(boxes[i], hidden[i]) == hidden[i], ROUTES[i].name);
            Expect.that(ROUTES[i].look(boxes[i]).isNull() == ROUTES[i].overwrites, ROUTES[i].name);
        }
        Collector.runUntil(Point.AFTER_FINAL_MARK);
        for (int i = 0; i < ROUTES.length; i++) Expect.that(Collector.look(hidden, i).mark == Mark.MARKED, ROUTES[i].name);
        Collector.finishCycle();
    }

    static void oldCopiesAreNeverSeen(Point point) throws Throwable {
        Box[] boxes = boxes();
        Object[] items = itemsOf(boxes);
        Collector.runUntil(point);
        for (int i = 0; i < ROUTES.length; i++) {
            Object item = items[i];
            Expect.that(ROUTES[i].look(boxes[i]).isForwarded(), ROUTES[i].name, "the slot should be stale");
            Expect.that(ROUTES[i].access.apply(boxes[i], item) == item, ROUTES[i].name);
        }
        Collector.finishCycle();
    }

    static Object[] copiesOf(Box inField, Box inArray) throws CloneNotSupportedException {
        return new Object[] {inField.copy(), inArray.array.clone(), Arrays.copyOf(inArray.array, 2)};
    }

    /** Updating never looks at the copies, and no load heals them. */
    static void unreadCopiesHoldNoOldCopy() throws Throwable {
        Box inField = new Box(false, new Object()), inArray = new Box(true, new Object());
        Collector.runUntil(Point.BEFORE_UPDATING);
        Object[] copies = copiesOf(inField, inArray);
        Expect.that(!Collector.look(copies, 0, "field").isForwarded() && !Collector.look(copies, 1, 0).isForwarded(), "a clone");
        Collector.finishCycle();
    }

    public static void main(String[] args) throws Throwable {
        Routes.coldThenHot(() -> {
            for (Route route : ROUTES) route.access.apply(new Box(route.inArray, route), route);
            copiesOf(new Box(false, ROUTES), new Box(true, ROUTES));
        }, () -> {
            overwritesAreLogged();
            unreadCopiesHoldNoOldCopy();
            for (Point point : new Point[] {Point.AFTER_FINAL_MARK, Point.MID_EVACUATION, Point.BEFORE_UPDATING}) oldCopiesAreNeverSeen(point);
        });
        Expect.done();
    }
}
