package rapidan.lessons;

import java.io.IOException;
import java.io.InputStream;
import java.lang.ref.WeakReference;
import java.util.List;
import java.util.stream.Collectors;

/**
 * A loader with its own copy of one class of the class path, as a plug-in host or an application server makes for each
 * deployment. The class is named by a string, as a class literal would load the shared copy.
 */
public class PrivateLoader extends ClassLoader {
    private final String ownClass;

    public PrivateLoader(String name, String ownClass) {
        super(name, PrivateLoader.class.getClassLoader());
        this.ownClass = ownClass;
    }

    @SuppressWarnings("unchecked")
    public <T> T newInstance() throws ReflectiveOperationException {
        return (T) loadClass(ownClass).getDeclaredConstructor().newInstance();
    }

    @Override
    protected synchronized Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        if (!name.equals(ownClass)) return super.loadClass(name, resolve);
        Class<?> loaded = findLoadedClass(name);
        if (loaded != null) return loaded;
        try (InputStream file = getParent().getResourceAsStream(name + ".class")) {
            byte[] bytes = file.readAllBytes();
            return defineClass(name, bytes, 0, bytes.length);
        } catch (IOException e) {
            throw new ClassNotFoundException(name, e);
        }
    }

    /** Runs a collection, and names the loaders that are still there after it. */
    public static List<String> survivors(List<WeakReference<ClassLoader>> watched) {
        System.gc();
        return watched.stream().map(WeakReference::get).filter(loader -> loader != null).map(ClassLoader::getName)
                .collect(Collectors.toList());
    }
}
