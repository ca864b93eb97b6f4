import java.io.File;
import java.lang.reflect.InvocationTargetException;
import java.net.URL;
import java.net.URLClassLoader;

/** Runs each script on a Rhino of its own, and closes it. With the argument "fixed", it does not leak. */
public class ScriptHost {
    static void runScript(String script, boolean fixed) throws Exception {
        URL[] jars = {new File("/usr/share/java/js.jar").toURI().toURL()};
        try (URLClassLoader engine = new URLClassLoader("rhino", jars, ScriptHost.class.getClassLoader())) {
            Class<?> contexts = engine.loadClass("org.mozilla.javascript.Context");
            Class<?> scopes = engine.loadClass("org.mozilla.javascript.Scriptable");
            Object context = contexts.getMethod("enter").invoke(null);
            try {
                Object scope = contexts.getMethod("initStandardObjects").invoke(context);
                Object result = contexts
                        .getMethod("evaluateString", scopes, String.class, String.class, int.class, Object.class)
                        .invoke(context, scope, script, "script", 1, null);
                System.out.println(script + " = " + result);
                contexts.getMethod("exit").invoke(null);
            } catch (InvocationTargetException e) {
                System.out.println(script + " failed: " + e.getCause().getMessage());
                if (fixed) contexts.getMethod("exit").invoke(null);
            }
        }
    }

    public static void main(String[] args) throws Exception {
        for (String script : new String[] {"6 * 7", "missing()", "[1, 2].join('+')", "null.x"}) {
            runScript(script, args.length > 0);
        }
    }
}
