package rapidan;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/** A loader's class loader data (CLD) at one instant. It does not keep the loader alive. */
public final class LoaderView {
    /** As the VM's messages have it: {@code 'plugin' @1b6d3586}. */
    public final String name;
    /** Final Mark has found it unreachable, and it is not unlinked yet. */
    public final boolean isDead;
    /** All that its metadata needs of the heap: the loader, mirrors, resolved constants and dependencies. */
    public final List<ObjectView> handles;
    /** The names of the other loaders that those handles keep alive. */
    public final List<String> dependencies;

    private LoaderView(Answer answer) {
        name = answer.text();
        isDead = answer.flag();
        List<ObjectView> objects = new ArrayList<>();
        List<String> loaders = new ArrayList<>();
        while (answer.hasMore()) {
            objects.add(new ObjectView(answer));
            if (answer.flag()) loaders.add(answer.text());
        }
        handles = Collections.unmodifiableList(objects);
        dependencies = Collections.unmodifiableList(loaders);
    }

    static Optional<LoaderView> of(Object[] parts) {
        return parts == null ? Optional.empty() : Optional.of(new LoaderView(new Answer(parts)));
    }

    @Override
    public String toString() {
        return name + (isDead ? ", dead" : ", alive") + ", " + handles.size() + " handles, depends on " + dependencies;
    }

    static native Object[] lookAtLoader(ClassLoader loader);

    static native Object[] lookByName(String name);

    static native String linger(String name, int millis);
}
