// jars: /usr/share/java/clojure-1.11.jar
import java.lang.ref.Reference;
import java.lang.reflect.Field;
import java.util.*;
import java.util.concurrent.*;

/** Clojure loads two thousand classes, then makes more for every form that it evaluates. */
public class Clojure {
    /** Between defining a type and its first use, Clojure holds it only softly, and a stressed collector may take it. */
    static void holdNamedTypes() throws ReflectiveOperationException {
        Field cache = clojure.lang.DynamicClassLoader.class.getDeclaredField("classCache");
        cache.setAccessible(true);
        cache.set(null, new ConcurrentHashMap<String, Reference<?>>() {
            final Queue<Object> held = new ConcurrentLinkedQueue<>();

            @Override
            public Reference<?> put(String name, Reference<?> type) {
                if (!name.contains("$")) held.add(type.get());
                return super.put(name, type);
            }
        });
    }

    public static void main(String[] args) throws ReflectiveOperationException {
        holdNamedTypes();
        clojure.main.main(new String[] {"-e", """
                (defprotocol Area (area [shape]))
                (defrecord Square [side] Area (area [_] (* side side)))
                (println (reduce + (map (comp area ->Square) (range 20000))))
                (println (for [n (range 20)] (eval `((fn [x#] (* x# ~n)) 3))))
                (let [total (ref 0)]
                  (run! deref (mapv (fn [n] (future (dotimes [_ 200] (dosync (alter total + n))))) (range 4)))
                  (println @total))
                (shutdown-agents)
                """});
    }
}
