import java.util.*;
import java.util.concurrent.*;
import java.util.function.Supplier;

/** Name spaces, loader constraints, racing loads and loaders that misbehave. */
public class Loaders {
    public static class Token { public static int count; }
    public static class Maker { public static Token make() { return new Token(); } }
    public static class User implements Supplier<Object> { public Object get() { return Maker.make().getClass() == Token.class; } }
    public static class Counter implements Supplier<Object> { public Object get() { return ++Token.count; } }

    static class Definer extends ClassLoader {
        Class<?> define(String name, String file) {
            byte[] bytes = Isolated.bytesOf(file);
            return defineClass(name, bytes, 0, bytes.length);
        }

        Class<?> known(String name) { return findLoadedClass(name); }
    }

    static final String TOKEN = "Loaders$Token", MAKER = "Loaders$Maker", USER = "Loaders$User", COUNTER = "Loaders$Counter";

    /** Resolves Token twice from one class, with a loader whose first answer is `first` and whose later ones are right. */
    static void answering(String label, Callable<Class<?>> first) throws Exception {
        int[] asked = {0};
        Definer loader = new Definer() {
            public Class<?> loadClass(String name) throws ClassNotFoundException {
                if (!name.equals(TOKEN) || asked[0]++ > 0) return super.loadClass(name);
                try {
                    return first.call();
                } catch (ClassNotFoundException | RuntimeException e) {
                    throw e;
                } catch (Exception e) {
                    throw new AssertionError(e);
                }
            }
        };
        Supplier<?> counter = (Supplier<?>) loader.define(null, COUNTER).getConstructor().newInstance();
        Show.kind(label, counter::get);
        Show.kind("  again", () -> { try { return counter.get(); } catch (LinkageError e) { return e.getClass(); } });
    }

    public static void main(String[] args) throws Exception {
        Supplier<Object> one = new Isolated(COUNTER, TOKEN).make(COUNTER), two = new Isolated(COUNTER, TOKEN).make(COUNTER);
        System.out.println("statics apart: " + one.get() + one.get() + two.get());
        Show.kind("cast across loaders", () -> { Token token = new Isolated(TOKEN).make(TOKEN); return token; });
        Show.kind("constraint kept", () -> new Isolated(USER).<Supplier<?>>make(USER).get());
        Show.failure("constraint broken", () -> {
            try {
                new Isolated(USER, TOKEN).<Supplier<?>>make(USER).get();
            } catch (LinkageError e) {
                System.out.println(e.getClass());
            }
        });

        Definer definer = new Definer();
        Show.value("unnamed", () -> definer.define(null, TOKEN));
        Show.kind("defined twice", () -> definer.define(TOKEN, TOKEN));
        Show.kind("wrong name", () -> definer.define("Wrong", MAKER));
        Show.kind("forbidden package", () -> definer.define("java.lang.Mine", MAKER));
        Show.value("initiated", () -> definer.known("java.util.BitSet") + " " + Class.forName("java.util.BitSet", false, definer) + " " + definer.known("java.util.BitSet"));
        Show.value("array's loader", () -> Class.forName("[[L" + TOKEN + ";", false, definer).getClassLoader() == definer);
        answering("not found", () -> { throw new ClassNotFoundException(); });
        answering("null", () -> null);
        answering("another class", () -> String.class);
        answering("unchecked", () -> { throw new IllegalStateException(); });

        for (int round = 0; round < 20; round++) {
            Isolated shared = new Isolated(USER, MAKER, TOKEN);
            Set<Object> seen = ConcurrentHashMap.newKeySet();
            CyclicBarrier barrier = new CyclicBarrier(4);
            Threads.together(4, index -> {
                barrier.await();
                seen.addAll(List.of(Class.forName(TOKEN, true, shared), shared.<Supplier<?>>make(USER).get()));
            });
            System.out.print(seen.size());
        }
        System.out.println();
    }
}
