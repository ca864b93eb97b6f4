import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import javax.tools.ToolProvider;

/** Runs javac once for each line of tab-separated arguments on stdin, in one warm JVM, and prints each exit code. */
public class CompileEach {
    public static void main(String[] args) throws IOException {
        var commands = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        for (String command; (command = commands.readLine()) != null; ) {
            System.out.println(ToolProvider.getSystemJavaCompiler().run(null, null, null, command.split("\t")));
        }
    }
}
