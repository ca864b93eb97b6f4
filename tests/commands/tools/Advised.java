// jars: /usr/share/java/byte-buddy.jar /usr/share/java/byte-buddy-agent.jar /usr/share/java/asm.jar /usr/share/java/asm-commons.jar
// javac: --release 17
import static net.bytebuddy.matcher.ElementMatchers.named;

import java.lang.instrument.Instrumentation;
import net.bytebuddy.agent.ByteBuddyAgent;
import net.bytebuddy.agent.builder.AgentBuilder;
import net.bytebuddy.agent.builder.ResettableClassFileTransformer;
import net.bytebuddy.asm.Advice;

/** Byte Buddy forks a JVM to attach its agent, and then puts advice around a hot method and takes it away again. */
public class Advised {
    static class Service {
        static String name() { return "plain"; }
    }

    @Advice.OnMethodExit
    static void advise(@Advice.Return(readOnly = false) String name) { name = name.concat(", advised"); }

    static void show() {
        for (int i = 0; i < 2000; i++) Service.name();
        System.out.println(Service.name());
    }

    public static void main(String[] args) {
        Instrumentation agent = ByteBuddyAgent.install();
        for (int round = 0; round < 3; round++) {
            show();
            ResettableClassFileTransformer transformer = new AgentBuilder.Default().disableClassFormatChanges()
                    .with(AgentBuilder.RedefinitionStrategy.RETRANSFORMATION).type(named("Advised$Service"))
                    .transform(new AgentBuilder.Transformer.ForAdvice().include(Advised.class.getClassLoader()).advice(named("name"), "Advised"))
                    .installOn(agent);
            show();
            transformer.reset(agent, AgentBuilder.RedefinitionStrategy.RETRANSFORMATION);
            show();
        }
    }
}
