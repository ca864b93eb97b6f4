package rapidan;

/** What a slot held at one instant, and the state of the object there. It does not keep that object alive. */
public final class ObjectView {
    public enum Mark {
        /** The collector is not held, or the slot holds null. */
        NO_CYCLE(""),
        /** Not reached yet; from Final Mark on, dead. */
        UNMARKED(", unmarked"),
        /** Reached only through an object that awaits finalization. */
        FINALIZABLE(", marked for a finalizer"),
        MARKED(", marked"),
        /** Made or copied since Init Mark, and so alive without a mark. */
        NEW(", new"),
        /** A young cycle is held, which takes every old object to be alive. */
        OLD(", old");

        private final String phrase;

        Mark(String phrase) {
            this.phrase = phrase;
        }
    }

    private static final Mark[] MARKS = Mark.values();

    /** What the slot holds; 0 for null. */
    public final long address;
    /** Where the forwarding word at that address leads; 0 if the object has not been copied. */
    public final long copyAddress;

    public final long sizeBytes;
    /** Counted from the bottom of the heap. */
    public final int region;
    /** As far as marking has counted them. */
    public final int regionLiveBytes;

    public final Mark mark;
    /** The marking barrier has put it in the buffer of the thread that looks. */
    public final boolean isLogged;

    public final boolean isInCollectionSet;
    /** It could not be copied. */
    public final boolean stays;
    /** The object, or its copy if it has one, is in the young generation. */
    public final boolean isYoung;
    /** The slot that was looked through is in the remembered set. */
    public final boolean isRemembered;
    /** As Class.getName() has it; "class C" for the mirror of C. Empty for null. */
    public final String type;

    ObjectView(Answer answer) {
        address = answer.number();
        copyAddress = answer.number();
        sizeBytes = answer.number();
        region = (int) answer.number();
        regionLiveBytes = (int) answer.number();
        mark = MARKS[(int) answer.number()];
        isLogged = answer.flag();
        isInCollectionSet = answer.flag();
        stays = answer.flag();
        isYoung = answer.flag();
        isRemembered = answer.flag();
        type = answer.text();
    }

    public boolean isNull() {
        return address == 0;
    }

    public boolean isForwarded() {
        return copyAddress != 0;
    }

    @Override
    public String toString() {
        if (isNull()) return "null";
        return type + " at 0x" + Long.toHexString(address) + " in region " + region + mark.phrase
                + (isLogged ? ", logged" : "")
                + (isInCollectionSet ? ", in from-space" : "")
                + (isForwarded() ? ", copied to 0x" + Long.toHexString(copyAddress) : "")
                + (stays ? ", stays" : "");
    }

    static native Object[] look(Object start, Object[] path);
}
