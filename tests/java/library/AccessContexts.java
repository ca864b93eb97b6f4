// jdks: 17 21
// flags: -Djava.security.manager=allow
import java.lang.reflect.Method;
import java.security.*;
import java.util.*;
import java.util.function.Supplier;
import javax.security.auth.Subject;
import javax.security.auth.x500.X500Principal;

/** Contexts that are captured, given to doPrivileged, limited or combined, in cold code and hot. */
@SuppressWarnings("removal")
public class AccessContexts {
    public static class Untrusted implements Supplier<AccessControlContext> {
        public AccessControlContext get() { return AccessController.getContext(); }
    }

    public static class Trespasser implements Supplier<Object> {
        public Object get() { return sun.misc.Unsafe.class; }
    }

    static final PrivilegedAction<Boolean> READ = () -> System.getProperty("user.home") != null;

    static boolean isAllowed(AccessControlContext context) {
        try {
            return AccessController.doPrivileged(READ, context);
        } catch (AccessControlException denied) {
            return false;
        }
    }

    public static void main(String[] args) throws Exception {
        Supplier<AccessControlContext> untrusted = new Isolated("AccessContexts$Untrusted").make("AccessContexts$Untrusted");
        Isolated warmed = new Isolated("AccessContexts$Trespasser");
        Supplier<Object> trespasser = warmed.make("AccessContexts$Trespasser");
        Class.forName("sun.misc.Unsafe", false, warmed);
        AccessControlContext weak = untrusted.get(), strong = AccessController.getContext();
        ProtectionDomain trusted = AccessContexts.class.getProtectionDomain();
        Policy.setPolicy(new Policy() {
            public boolean implies(ProtectionDomain domain, Permission permission) { return domain == trusted; }
        });
        Subject subject = new Subject(true, Set.of(new X500Principal("CN=test")), Set.of(), Set.of());
        Show.value("subject", () -> Subject.doAs(subject, (PrivilegedAction<Object>) () -> Subject.getSubject(AccessController.getContext()).getPrincipals()));
        System.setSecurityManager(new SecurityManager());

        int allowed = 0;
        for (int i = 0; i < 3000; i++) allowed += isAllowed(i % 100 == 99 ? weak : strong) ? 1 : 0;
        System.out.println(allowed + " allowed");
        Show.value("the newest privilege counts", () -> AccessController.doPrivileged((PrivilegedAction<Boolean>) () -> isAllowed(null), weak));
        for (String property : List.of("user.home", "user.name"))
            Show.value("limited to " + property, () -> AccessController.doPrivileged((PrivilegedAction<Boolean>) () ->
                AccessController.doPrivileged(READ, null, new PropertyPermission(property, "read")), weak));
        Method reflected = AccessController.class.getMethod("doPrivileged", PrivilegedAction.class, AccessControlContext.class);
        Show.value("through reflection", () -> reflected.invoke(null, READ, weak));
        Show.value("a restricted package that the loader already knows", trespasser::get);
    }
}
