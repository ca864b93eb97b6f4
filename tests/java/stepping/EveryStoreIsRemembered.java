// flags: -XX:+VerifyGC -Xbatch
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.util.Arrays;
import rapidan.Collector;

/** Hazard 48: by whatever route a young object is stored in an old one, the slot is remembered. */
public class EveryStoreIsRemembered {
    static class Box {
        Object field;
        volatile Object shared;
        final Object[] array = new Object[1];
    }

    record Item(int number) {}

    interface Store { void apply(Box box, Item item) throws Throwable; }

    record Route(String name, Store store, Object... path) {}

    static Object global;
    static boolean takesRarePath;

    static final Field FIELD = Raw.field(Box.class, "field");
    static final long OFFSET = Raw.UNSAFE.objectFieldOffset(FIELD);
    static final VarHandle ELEMENT = MethodHandles.arrayElementVarHandle(Object[].class);
    static final MethodHandle SETTER;

    static {
        try {
            SETTER = MethodHandles.lookup().unreflectSetter(FIELD);
        } catch (IllegalAccessException e) {
            throw new AssertionError(e);
        }
    }

    static final Route[] ROUTES = {
        new Route("putfield", (box, item) -> box.field = item, "field"),
        new Route("volatile", (box, item) -> box.shared = item, "shared"),
        new Route("aastore", (box, item) -> box.array[0] = item, "array", 0),
        new Route("just made", (box, item) -> box.field = new Item(item.number), "field"),
        new Route("Field", (box, item) -> FIELD.set(box, item), "field"),
        new Route("Array", (box, item) -> Array.set(box.array, 0, item), "array", 0),
        new Route("MethodHandle", (box, item) -> { SETTER.invokeExact(box, (Object) item); }, "field"),
        new Route("Unsafe", (box, item) -> Raw.UNSAFE.putObject(box, OFFSET, item), "field"),
        new Route("Unsafe ordered", (box, item) -> Raw.UNSAFE.putOrderedObject(box, OFFSET, item), "field"),
        new Route("Unsafe swap", (box, item) -> Raw.UNSAFE.getAndSetObject(box, OFFSET, item), "field"),
        new Route("Unsafe CAS", (box, item) -> Raw.UNSAFE.compareAndSwapObject(box, OFFSET, null, item), "field"),
        new Route("element CAS", (box, item) -> ELEMENT.compareAndSet(box.array, 0, (Object) null, (Object) item), "array", 0),
        new Route("arraycopy", (box, item) -> System.arraycopy(new Object[] {item}, 0, box.array, 0, 1), "array", 0),
        new Route("checked arraycopy", (box, item) -> System.arraycopy(new Item[] {item}, 0, box.array, 0, 1), "array", 0),
        new Route("fill", (box, item) -> Arrays.fill(box.array, item), "array", 0),
    };

    static void storeInto(Box[] boxes) throws Throwable {
        for (int i = 0; i < ROUTES.length; i++) ROUTES[i].store.apply(boxes[i], new Item(i));
        global = new Item(-1);
    }

    static Box[] boxes() {
        return Arrays.stream(ROUTES).map(route -> new Box()).toArray(Box[]::new);
    }

    static void eachIsRemembered() throws Throwable {
        Box[] boxes = boxes();
        System.gc();
        storeInto(boxes);
        for (int i = 0; i < ROUTES.length; i++) Expect.that(Collector.look(boxes[i], ROUTES[i].path).isRemembered, ROUTES[i].name);
        Expect.that(Collector.look(EveryStoreIsRemembered.class, "global").isRemembered, "putstatic");
        Collector.collectYoung();
        for (int i = 0; i < ROUTES.length; i++) {
            Box box = boxes[i];
            Object item = box.field != null ? box.field : box.shared != null ? box.shared : box.array[0];
            Expect.that(((Item) item).number == i, ROUTES[i].name);
        }
    }

    /** Compiled code leaves the barrier out for an object that it has just made, but a call may make that old. */
    static Box madeThenAged(boolean collects) {
        Box box = new Box();
        if (collects) System.gc();
        box.field = new Item(7);
        return box;
    }

    /** The box and its item exist only in the frame's state, until the rare path deoptimizes it. */
    static Box rebuilt(int number) {
        Box box = new Box();
        box.field = new Item(number);
        if (!takesRarePath) return null;
        Collector.collectYoung();
        return box;
    }

    public static void main(String[] args) throws Throwable {
        Routes.coldThenHot(() -> storeInto(boxes()), EveryStoreIsRemembered::eachIsRemembered);

        for (int call = 0; call < 20_000; call++) {
            madeThenAged(call == 100);
            rebuilt(call);
        }
        Collector.compile(EveryStoreIsRemembered.class, "madeThenAged");
        Expect.that(Collector.look(madeThenAged(true), "field").isRemembered, "an object that a call has made old");
        takesRarePath = true;
        Expect.that(((Item) rebuilt(8).field).number == 8, "deoptimization");
        Expect.done();
    }
}
