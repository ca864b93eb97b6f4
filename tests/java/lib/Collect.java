import java.lang.ref.Reference;
import java.util.function.BooleanSupplier;

/** Asks what the collector does to an object. */
public final class Collect {
    /** Finalizers and cleaners run on threads of their own, so some deaths take more than one cycle. It waits until the test times out. */
    public static boolean until(BooleanSupplier condition) throws InterruptedException {
        for (int cycle = 0; !condition.getAsBoolean(); cycle++) {
            System.gc();
            Thread.sleep(cycle);
        }
        return true;
    }

    public static boolean dies(Reference<?> reference) throws InterruptedException {
        return until(() -> reference.refersTo(null));
    }

    public static boolean survives(Reference<?> reference) {
        System.gc();
        System.gc();
        return !reference.refersTo(null);
    }
}
