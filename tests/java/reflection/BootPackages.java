import java.lang.reflect.Proxy;
import java.util.*;

/** The boot loader lists the packages that it has loaded from, and not those of its generated classes. */
public class BootPackages {
    static List<String> names() { return Arrays.stream(Package.getPackages()).map(Package::getName).toList(); }

    public static void main(String[] args) {
        Object proxy = Proxy.newProxyInstance(null, new Class<?>[] {Runnable.class}, (self, method, arguments) -> null);
        Show.value("a proxy's", () -> names().contains(proxy.getClass().getPackageName()));
        Show.value("before loading", () -> names().contains("javax.security.auth.callback"));
        Show.value("after", () -> javax.security.auth.callback.Callback.class.getPackage() + " " + names().contains("javax.security.auth.callback"));
    }
}
