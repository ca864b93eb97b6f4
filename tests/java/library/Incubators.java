// jdks: 17
// flags: --add-modules=jdk.incubator.vector,jdk.incubator.foreign
// javac: --add-modules=jdk.incubator.vector,jdk.incubator.foreign
import jdk.incubator.foreign.*;
import jdk.incubator.vector.*;

/** Vectors, and memory segments that one thread owns. */
public class Incubators {
    static int dotProduct(VectorSpecies<Integer> species, int[] numbers) {
        IntVector sum = IntVector.zero(species);
        for (int i = 0; i < numbers.length; i += species.length()) {
            IntVector part = IntVector.fromArray(species, numbers, i, species.indexInRange(i, numbers.length));
            sum = sum.add(part.mul(part));
        }
        return sum.reduceLanes(VectorOperators.ADD);
    }

    public static void main(String[] args) {
        int[] numbers = java.util.stream.IntStream.range(0, 101).toArray();
        Show.value("preferred", () -> dotProduct(IntVector.SPECIES_PREFERRED, numbers));
        Show.value("256 bits", () -> dotProduct(IntVector.SPECIES_256, numbers));
        MemorySegment segment;
        try (ResourceScope scope = ResourceScope.newConfinedScope()) {
            segment = MemorySegment.allocateNative(4 * numbers.length, scope);
            segment.copyFrom(MemorySegment.ofArray(numbers));
            System.out.println(MemoryAccess.getIntAtIndex(segment, 100));
        }
        Show.kind("closed", () -> MemoryAccess.getInt(segment));
    }
}
