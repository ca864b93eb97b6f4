// jdks: 17 21
// flags: -Djava.security.manager=allow
import java.nio.ByteBuffer;
import java.security.*;
import javax.crypto.Cipher;
import javax.crypto.spec.*;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;

/** Access control walks the protection domains of the stack; the providers and TLS start. */
public class Security {
    public static class Untrusted implements java.util.function.Consumer<Runnable> {
        public void accept(Runnable callback) { callback.run(); }
    }

    static class Manager extends SecurityManager {
        Class<?> caller() { return getClassContext()[1]; }
    }

    static void read() { System.getProperty("user.home"); }
    static void readWithPrivilege() { AccessController.doPrivileged((PrivilegedAction<String>) () -> System.getProperty("user.home")); }

    public static void main(String[] args) throws Exception {
        Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
        cipher.init(Cipher.ENCRYPT_MODE, new SecretKeySpec(new byte[16], "AES"), new GCMParameterSpec(128, new byte[12]));
        System.out.println(java.util.HexFormat.of().formatHex(cipher.doFinal("text".getBytes())));
        SSLContext tls = SSLContext.getInstance("TLSv1.3");
        tls.init(null, new javax.net.ssl.TrustManager[0], null);
        SSLEngine engine = tls.createSSLEngine();
        engine.setUseClientMode(true);
        System.out.println(engine.wrap(ByteBuffer.allocate(0), ByteBuffer.allocate(1 << 15)).getHandshakeStatus());

        java.util.function.Consumer<Runnable> untrusted = new Isolated("Security$Untrusted").make("Security$Untrusted");
        ProtectionDomain trusted = Security.class.getProtectionDomain();
        Policy.setPolicy(new Policy() {
            public boolean implies(ProtectionDomain domain, Permission permission) { return domain == trusted; }
        });
        Manager manager = new Manager();
        System.setSecurityManager(manager);
        System.out.println(manager.caller());
        Show.effect("trusted", Security::read);
        Show.effect("below untrusted code", () -> untrusted.accept(Security::read));
        Show.effect("privileged", () -> untrusted.accept(Security::readWithPrivilege));
        Thread[] heir = new Thread[1];
        untrusted.accept(() -> heir[0] = Threads.start("heir", () -> Show.effect("inherited context", Security::read)));
        heir[0].join();
    }
}
