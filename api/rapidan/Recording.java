package rapidan;

import java.util.Objects;

/**
 * Puts objects and remarks into the recording that {@code -XX:Record} writes.
 *
 * <pre>{@code
 * Recording.watch("list", list);
 * Recording.watch("first", list.first);
 * list.first = null;
 * Recording.note("The list has let go of its first node.");
 * }</pre>
 *
 * <p>Without that option, and on another VM, these methods do nothing.
 */
public final class Recording {
    private Recording() {}

    /**
     * Draws the object from now on, with its mark colour, its copy and its first six reference fields or elements. A
     * {@code Class} is drawn with its static fields. Watching keeps nothing alive, and makes marking slow.
     *
     * @return the object
     * @throws IllegalStateException if 32 other objects have been watched
     */
    public static <T> T watch(String name, T object) {
        Objects.requireNonNull(name, "name");
        Objects.requireNonNull(object, "object");
        if (Unloading.ON_RAPIDAN) addWatched(name, object);
        return object;
    }

    /**
     * Shows the text beside the picture. It also brings the picture up to date with this thread's stores and its
     * marking buffer, so call it after what it describes.
     */
    public static void note(String text) {
        Objects.requireNonNull(text, "text");
        if (Unloading.ON_RAPIDAN) addNote(text);
    }

    private static native void addWatched(String name, Object object);

    private static native void addNote(String text);
}
