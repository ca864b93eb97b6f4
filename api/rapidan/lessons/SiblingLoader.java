package rapidan.lessons;

import java.lang.ref.WeakReference;

/** Borrows one class from a sibling that it knows only weakly, as a bundle may know the provider of a package. */
public class SiblingLoader extends PrivateLoader {
    private final String borrowedClass;
    private final WeakReference<ClassLoader> sibling;

    public SiblingLoader(String name, String ownClass, String borrowedClass, ClassLoader sibling) {
        super(name, ownClass);
        this.borrowedClass = borrowedClass;
        this.sibling = new WeakReference<>(sibling);
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        if (!name.equals(borrowedClass)) return super.loadClass(name, resolve);
        ClassLoader lender = sibling.get();
        if (lender == null) throw new ClassNotFoundException(name);
        return lender.loadClass(name);
    }
}
