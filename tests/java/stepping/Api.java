// flags: -XX:+VerifyGC -XX:+EvacuateEveryRegion
import java.lang.ref.WeakReference;
import java.util.Arrays;
import java.util.Optional;
import rapidan.Collector;
import rapidan.Collector.Point;
import rapidan.ObjectView;
import rapidan.ObjectView.Mark;

/** The stepping API itself: each point, looking without touching, and misuse. */
public class Api {
    static class Base { static Object inherited = new int[1]; }
    static class Box extends Base { Object item = new long[1]; int number; }
    static class Finalizable { @Override @SuppressWarnings("deprecation") protected void finalize() { overloaded(1); } }

    static void overloaded() {}
    static void overloaded(int number) {}

    static void lookingChangesNothing() {
        Box box = new Box();
        Collector.runUntil(Point.BEFORE_FREEING); // No other cycle can come between this one and the next.
        WeakReference<Object> weak = new WeakReference<>(new Object());
        WeakReference<Object> finalizable = new WeakReference<>(new Finalizable());
        long address = 0;
        for (Point point : Point.values()) {
            Collector.runUntil(point);
            Expect.that(Collector.heldAt().equals(Optional.of(point)), point);
            if (point == Point.AFTER_INIT_MARK) address = Collector.look(box, "item").address;
            for (int time = 0; time < 2; time++) {
                ObjectView item = Collector.look(box, "item"), referent = Collector.look(weak, "referent");
                Expect.that((item.address == address) == (point != Point.BEFORE_FREEING), item);
                Expect.that(item.type.equals("[J") && item.sizeBytes == 24 && !item.isLogged, item);
                if (point.compareTo(Point.BEFORE_FINAL_MARK) < 0) Expect.that(item.mark == Mark.UNMARKED, item);
                if (point.compareTo(Point.MID_EVACUATION) < 0) Expect.that(!item.isForwarded(), item);
                if (point == Point.BEFORE_UPDATING) Expect.that(item.isForwarded() && item.isInCollectionSet, item);
                boolean isCleared = point.compareTo(Point.BEFORE_UNLOADING) >= 0;
                Expect.that(isCleared ? referent.isNull() : referent.mark == Mark.UNMARKED, referent);
            }
            if (point == Point.AFTER_FINAL_MARK) {
                Expect.that(Collector.look(finalizable, "referent").mark == Mark.FINALIZABLE, "finalizable");
            }
        }
        Collector.finishCycle();
        Expect.that(Collector.heldAt().isEmpty() && Collector.look(box).mark == Mark.NO_CYCLE, "released");
    }

    static long count(Object[] array, java.util.function.Predicate<ObjectView> test) {
        return java.util.stream.IntStream.range(0, array.length).mapToObj(i -> Collector.look(array, i)).filter(test).count();
    }

    static void halfAreCopiedAndSomeStay() {
        Object[] objects = new Object[1000];
        Arrays.setAll(objects, i -> new Object());
        Collector.runUntil(Point.MID_EVACUATION);
        long copied = count(objects, ObjectView::isForwarded);
        Expect.that(copied > 450 && copied < 550, copied);
        Collector.failEveryNthCopy(1);
        Collector.runUntil(Point.BEFORE_UPDATING);
        Collector.failEveryNthCopy(0);
        Expect.that(count(objects, view -> view.stays) == objects.length - copied, "the rest stay");
        Collector.finishCycle();
    }

    static void aHoldEndsWhenItsThreadWaitsOrEnds() throws InterruptedException {
        Collector.runUntil(Point.BEFORE_PURGE);
        System.gc();
        Expect.that(Collector.heldAt().isEmpty(), "System.gc()");
        Thread holder = new Thread(() -> Collector.runUntil(Point.AFTER_FINAL_MARK));
        holder.start();
        holder.join();
        System.gc();
        Expect.that(Collector.heldAt().isEmpty(), "the thread has ended");
    }

    static void misuseIsNamed() {
        Class<IllegalArgumentException> illegal = IllegalArgumentException.class;
        Expect.that(Collector.look(Box.class, "inherited").type.equals("[I"), "an inherited static");
        Expect.that(Collector.look(null).isNull() && Collector.look(new Object[1], 0).isNull(), "null");
        Expect.thrown(illegal, "no instance field 'number'", () -> Collector.look(new Box(), "number"));
        Expect.thrown(illegal, "no static field 'item'", () -> Collector.look(Box.class, "item"));
        Expect.thrown(illegal, "no element 1", () -> Collector.look(new Object[1], 1));
        Expect.thrown(illegal, "no element -1", () -> Collector.look(new Object[1], -1));
        Expect.thrown(illegal, "no element 0", () -> Collector.look(new Box(), "item", 0));
        Expect.thrown(illegal, "through null", () -> Collector.look(new Object[1], 0, "item"));
        Expect.thrown(illegal, "name or an int", () -> Collector.look(new Box(), 1.5));
        Expect.thrown(illegal, "no method 'absent'", () -> Collector.compile(Api.class, "absent"));
        Expect.thrown(illegal, "add a descriptor", () -> Collector.lookAtCode(Api.class, "overloaded"));
        Expect.thrown(illegal, "negative", () -> Collector.failEveryNthCopy(-1));
        Expect.thrown(IllegalStateException.class, "BEFORE_UNLOADING", () -> Collector.lingerOnDeadLoader("app", 0));
        Collector.runUntil(Point.BEFORE_UNLOADING);
        Expect.thrown(illegal, "no dead loader", () -> Collector.lingerOnDeadLoader("app", 0));
        Collector.finishCycle();
        Expect.that(Collector.lookAtLoaderNamed("ap").isEmpty(), "half a name");
        Expect.that(Collector.lookAtLoader(null).orElseThrow().name.equals("'bootstrap'"), "the boot loader");
        boolean compiles = !System.getProperty("java.vm.info").contains("interpreted");
        Expect.that(Collector.compile(Api.class, "overloaded()V") == compiles, "a method that has never run");
        Expect.that(Collector.lookAtCode(Api.class, "overloaded()V").isPresent() == compiles, "its code");
    }

    public static void main(String[] args) throws InterruptedException {
        lookingChangesNothing();
        halfAreCopiedAndSomeStay();
        aHoldEndsWhenItsThreadWaitsOrEnds();
        misuseIsNamed();
        Expect.done();
    }
}
