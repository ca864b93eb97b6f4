import java.io.File;
import java.net.URL;
import java.net.URLClassLoader;

/** Runs each script on a Clojure of its own, and closes it. With the argument "fixed", it does not leak. */
public class ScriptHost {
    static void runScript(String script) {
        Thread thread = Thread.currentThread();
        ClassLoader hosts = thread.getContextClassLoader();
        try (URLClassLoader engine = new URLClassLoader("clojure", clojureJar(), hosts)) {
            thread.setContextClassLoader(engine);
            Object loadString = engine.loadClass("clojure.java.api.Clojure")
                    .getMethod("var", Object.class)
                    .invoke(null, "clojure.core/load-string");
            Object result = loadString.getClass().getMethod("invoke", Object.class).invoke(loadString, script);
            System.out.println(script + " = " + result);
        } catch (Exception e) {
            throw new IllegalStateException(e);
        } finally {
            thread.setContextClassLoader(hosts);
        }
    }

    static URL[] clojureJar() throws Exception {
        return new URL[] {new File("/usr/share/java/clojure.jar").toURI().toURL()};
    }

    public static void main(String[] args) throws InterruptedException {
        for (String script : new String[] {"(mapv inc [1 2 3])", "(frequencies [:a :b :a])"}) {
            if (args.length == 0) {
                runScript(script);
            } else {
                Thread worker = new Thread(() -> runScript(script));
                worker.start();
                worker.join();
            }
        }
    }
}
