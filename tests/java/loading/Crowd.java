// args: 4
import java.lang.ref.WeakReference;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.sql.*;
import java.util.Properties;

/** Many threads at once deploy Rhino or H2, each in a loader of its own, use it and drop it, as a server does. */
public class Crowd {
    static String script(ClassLoader loader, int number) throws Exception {
        Class<?> contextType = loader.loadClass("org.mozilla.javascript.Context");
        Class<?> scopeType = loader.loadClass("org.mozilla.javascript.Scriptable");
        try (AutoCloseable context = (AutoCloseable) contextType.getMethod("enter").invoke(null)) {
            Object scope = contextType.getMethod("initStandardObjects").invoke(context);
            String source = """
                    var counts = {};
                    for (var i = 0; i < 3000; i++) counts['k' + i * i % MODULUS] = (counts['k' + i * i % MODULUS] || 0) + i;
                    Object.keys(counts).sort().slice(0, 4).map(function (key) { return key + '=' + counts[key]; }).join();
                    """.replace("MODULUS", Integer.toString(number + 7));
            return contextType.getMethod("evaluateString", scopeType, String.class, String.class, int.class, Object.class)
                    .invoke(context, scope, source, "script", 1, null).toString();
        }
    }

    static String query(ClassLoader loader, int number) throws Exception {
        Class<?> driverType = loader.loadClass("org.h2.Driver");
        Driver driver = (Driver) driverType.getMethod("load").invoke(null);
        try (Connection connection = driver.connect("jdbc:h2:mem:;DB_CLOSE_ON_EXIT=FALSE", new Properties());
                Statement statement = connection.createStatement()) {
            statement.execute("create table t as select x id, mod(x * x, " + (number + 7) + ") r from system_range(1, 1000)");
            ResultSet rows = statement.executeQuery("select count(distinct r), sum(id * r) from t");
            rows.next();
            return rows.getInt(1) + " " + rows.getLong(2);
        } finally {
            driverType.getMethod("unload").invoke(null);
        }
    }

    public static void main(String[] args) throws Exception {
        String[] results = new String[Integer.parseInt(args[0])];
        WeakReference<?>[] loaders = new WeakReference<?>[results.length];
        Threads.together(results.length, number -> {
            URL jar = Path.of("/usr/share/java", number % 2 == 0 ? "js.jar" : "h2.jar").toUri().toURL();
            try (URLClassLoader loader = new URLClassLoader(new URL[] {jar})) {
                loaders[number] = new WeakReference<>(loader);
                results[number] = number % 2 == 0 ? script(loader, number) : query(loader, number);
            }
        });
        for (int number = 0; number < results.length; number++)
            System.out.println(results[number] + "; unloaded: " + Collect.dies(loaders[number]));
    }
}
