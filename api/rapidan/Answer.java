package rapidan;

/** Reads what a native has seen, in the order in which it wrote it: see vm/jdk/api/answer.h. */
final class Answer {
    private final Object[] parts;
    private final long[] numbers;
    private int nextNumber;
    private int nextText = 1;

    Answer(Object[] parts) {
        this.parts = parts;
        numbers = (long[]) parts[0];
    }

    boolean hasMore() {
        return nextNumber < numbers.length;
    }

    long number() {
        return numbers[nextNumber++];
    }

    boolean flag() {
        return number() != 0;
    }

    String text() {
        return (String) parts[nextText++];
    }
}
