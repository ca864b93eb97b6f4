// jars: /usr/share/java/junit4.jar /usr/share/java/hamcrest.jar
import static org.junit.Assert.*;

import org.junit.*;
import org.junit.runner.*;

/** JUnit 4 finds tests by their annotations, and reports those that fail on purpose. */
public class JUnit {
    public static class Cases {
        @Rule public final org.junit.rules.TemporaryFolder folder = new org.junit.rules.TemporaryFolder();

        @Test public void passes() throws Exception { assertTrue(folder.newFile().exists()); }
        @Test public void differs() { assertEquals("expected", "exported"); }
        @Test(expected = ArithmeticException.class) public void divides() { assertEquals(0, 1 / "".length()); }
        @Test(timeout = 20) public void hangs() throws Exception { Thread.sleep(Long.MAX_VALUE); }
        @Test @Ignore public void ignored() { fail(); }
    }

    public static void main(String[] args) {
        Result result = JUnitCore.runClasses(Cases.class);
        System.out.println(result.getRunCount() + " run, " + result.getIgnoreCount() + " ignored");
        result.getFailures().forEach(System.out::println);
    }
}
