// flags: -ea:... -da:AssertionRules$Off -ea:java.util... -da:java.util.concurrent... -ea:java.util.concurrent.Phaser -da:java.net... -ea:java.net...
import java.util.List;

/** The closest -ea or -da rule decides, and the last of equals; a loader starts from the same rules. */
public class AssertionRules {
    public static class Off {}
    public static class On {}

    public static void main(String[] args) throws Exception {
        for (Class<?> type : List.of(On.class, Off.class, String.class, java.util.Stack.class, java.util.zip.CRC32.class, java.util.concurrent.Semaphore.class,
                                     java.util.concurrent.Phaser.class, java.net.URI.class, java.sql.Date.class, int[].class))
            System.out.println(type.getName() + " " + type.desiredAssertionStatus());
        Isolated loader = new Isolated("AssertionRules$Off", "AssertionRules$On");
        loader.setClassAssertionStatus("Unrelated", true);
        for (String name : List.of("AssertionRules$Off", "AssertionRules$On"))
            System.out.println(name + " " + loader.loadClass(name).desiredAssertionStatus());
    }
}
