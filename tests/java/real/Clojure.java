// jars: /usr/share/java/clojure-1.11.jar
/** Clojure loads two thousand classes, then makes more for every form that it evaluates. */
public class Clojure {
    public static void main(String[] args) {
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
