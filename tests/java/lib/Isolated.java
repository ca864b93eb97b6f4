import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.Map;

/** A loader with its own copy of some classes of the class path. Name them in strings: a class literal loads one. */
public final class Isolated extends ClassLoader {
    static { registerAsParallelCapable(); }

    private final Map<String, byte[]> own = new HashMap<>();
    private final Map<String, ClassLoader> borrowed = new HashMap<>();

    public Isolated(String... names) { this(Isolated.class.getClassLoader(), names); }

    public Isolated(ClassLoader parent, String... names) {
        super("isolated", parent);
        for (String name : names) own.put(name, bytesOf(name));
    }

    public static byte[] bytesOf(String name) {
        try (InputStream in = Isolated.class.getResourceAsStream("/" + name.replace('.', '/') + ".class")) {
            return in.readAllBytes();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public Isolated with(String name, byte[] bytes) {
        own.put(name, bytes);
        return this;
    }

    /** Asks another loader for `name`, once, and then forgets that loader: only the VM can keep it alive. */
    public Isolated borrowing(String name, ClassLoader lender) {
        borrowed.put(name, lender);
        return this;
    }

    @SuppressWarnings("unchecked")
    public <T> T make(String name) throws ReflectiveOperationException {
        return (T) loadClass(name).getConstructor().newInstance();
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        synchronized (getClassLoadingLock(name)) {
            Class<?> loaded = findLoadedClass(name);
            if (loaded != null) return loaded;
            if (borrowed.containsKey(name)) return borrowed.remove(name).loadClass(name);
            byte[] bytes = own.get(name);
            return bytes == null ? super.loadClass(name, resolve) : defineClass(name, bytes, 0, bytes.length);
        }
    }
}
