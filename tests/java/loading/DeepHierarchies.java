// jars: /usr/share/java/asm.jar

/** Loading a chain of superclasses that is too long for the stack is a StackOverflowError, which spoils nothing. */
public class DeepHierarchies {
    static Object instance(Class<?> type) throws Exception { return type.getConstructor().newInstance().getClass().getName(); }

    public static void main(String[] args) throws Exception {
        int depth = 5_000;
        Isolated loader = new Isolated();
        for (int i = 0; i < depth; i++) loader.with("C" + i, Forge.type("C" + i, i == 0 ? Forge.OBJECT : "C" + (i - 1)).bytes());
        Show.kind("a chain, from its end", () -> loader.loadClass("C" + (depth - 1)));
        Show.kind("from its start", () -> {
            for (int i = 0; i < 500; i++) Class.forName("C" + i, true, loader);
            return instance(loader.loadClass("C499"));
        });
    }
}
