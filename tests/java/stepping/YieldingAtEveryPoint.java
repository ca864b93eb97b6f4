// jdks: 21 25
// flags: -XX:+VerifyGC -XX:+EvacuateEveryRegion -Xbatch --add-exports=java.base/jdk.internal.vm=ALL-UNNAMED
import jdk.internal.vm.Continuation;
import jdk.internal.vm.ContinuationScope;
import rapidan.Collector;
import rapidan.Collector.Point;

/** A frame is saved at one point of a cycle and restored at another, with an object and a constant that move. */
public class YieldingAtEveryPoint {
    static final ContinuationScope SCOPE = new ContinuationScope("test");
    static final int[] CONSTANT = {7};
    static int rounds;

    static void hold(int number) {
        int[] onlyHere = {number};
        Continuation.yield(SCOPE);
        CONSTANT[0] += onlyHere[0] - number + 1;
        rounds++;
    }

    public static void main(String[] args) throws Throwable {
        Continuation holder = new Continuation(SCOPE, () -> {
            for (int i = 0; ; i++) hold(i);
        });
        Routes.coldThenHot(holder::run, () -> {
            for (Point saved : Point.values()) {
                for (Point restored : new Point[] {Point.AFTER_MARK_ROOTS, Point.AFTER_FINAL_MARK, Point.BEFORE_UPDATING}) {
                    Collector.runUntil(saved);
                    holder.run();
                    Collector.runUntil(restored);
                    holder.run();
                    Collector.finishCycle();
                }
                Collector.runYoungUntil(saved);
                holder.run();
                Collector.finishCycle();
            }
        });
        Expect.that(CONSTANT[0] == 7 + rounds && rounds > 3000, CONSTANT[0], rounds);
        Expect.done();
    }
}
