package rapidan;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** A method's compiled code, its nmethod, at one instant. */
public final class CodeView {
    /** As -XX:+PrintCompilation shows it. */
    public final int compileId;

    public final int codeBytes;
    /** The next thread to enter it must heal it first. */
    public final boolean isArmed;
    /** The objects that are embedded in it. */
    public final List<ObjectView> oops;

    CodeView(Answer answer) {
        compileId = (int) answer.number();
        codeBytes = (int) answer.number();
        isArmed = answer.flag();
        List<ObjectView> objects = new ArrayList<>();
        while (answer.hasMore()) objects.add(new ObjectView(answer));
        oops = Collections.unmodifiableList(objects);
    }

    @Override
    public String toString() {
        return "nmethod " + compileId + (isArmed ? ", armed" : ", disarmed") + ", embeds " + oops;
    }

    static native boolean compile(Class<?> holder, String method);

    static native boolean tryHold(Class<?> holder, String method);

    static native void release();

    static native Object[] look(Class<?> holder, String method);
}
