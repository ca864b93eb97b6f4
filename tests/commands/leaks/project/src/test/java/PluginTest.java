import java.net.URL;
import java.net.URLClassLoader;
import org.junit.jupiter.api.*;
import org.junit.jupiter.api.extension.ExtendWith;
import rapidan.junit.NoLoaderLeaks;

@ExtendWith(NoLoaderLeaks.class)
@TestMethodOrder(MethodOrderer.MethodName.class)
class PluginTest {
    static ClassLoader cached;
    static Runnable listener;
    ClassLoader fixture;

    @Test
    void first_keepsItsLoader() { cached = new URLClassLoader("kept", new URL[0], null); }

    @Test
    void second_dropsItsLoader() { new URLClassLoader("dropped", new URL[0], null); }

    @Test
    void third_hasItsLoaderInAField() { fixture = new URLClassLoader("fixture", new URL[0], null); }

    @Test
    void withALambda_keepsItself() {
        third_hasItsLoaderInAField();
        listener = () -> fixture.getName();
    }
}
