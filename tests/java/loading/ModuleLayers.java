// jars: /usr/share/java/asm.jar
import static org.objectweb.asm.Opcodes.*;

import java.lang.module.*;
import java.lang.ref.WeakReference;
import java.util.*;

/** Modules made at run time: reads and exports are enforced, can be added, and a dropped layer unloads. */
public class ModuleLayers {
    static ModuleFinder finder(ModuleDescriptor... descriptors) {
        Set<ModuleReference> all = new HashSet<>();
        for (ModuleDescriptor descriptor : descriptors) {
            all.add(new ModuleReference(descriptor, null) { public ModuleReader open() { throw new UnsupportedOperationException(); } });
        }
        return new ModuleFinder() {
            public Optional<ModuleReference> find(String name) { return all.stream().filter(module -> module.descriptor().name().equals(name)).findAny(); }
            public Set<ModuleReference> findAll() { return all; }
        };
    }

    static WeakReference<ClassLoader> attempt(boolean reads, boolean exports) throws Exception {
        Forge library = Forge.type("library/Library").who(ACC_PUBLIC | ACC_STATIC);
        Forge client = Forge.type("client/Client").test(code -> code.visitMethodInsn(INVOKESTATIC, "library/Library", "who", "()Ljava/lang/Object;", false));
        Isolated loader = new Isolated().with("library.Library", library.bytes()).with("client.Client", client.bytes());
        ModuleFinder finder = finder(ModuleDescriptor.newModule("client").version("1.2").exports("client").build(),
                ModuleDescriptor.newModule("library").packages(Set.of("library")).build());
        Configuration configuration = ModuleLayer.boot().configuration().resolve(finder, ModuleFinder.of(), Set.of("client", "library"));
        ModuleLayer.Controller controller = ModuleLayer.defineModules(configuration, List.of(ModuleLayer.boot()), name -> loader);
        Class<?> type = loader.loadClass("client.Client");
        Module libraryModule = controller.layer().findModule("library").get();
        if (reads) controller.addReads(type.getModule(), libraryModule);
        if (exports) controller.addExports(libraryModule, "library", type.getModule());
        Show.kind(type.getModule() + ", reads " + reads + ", exports " + exports, () -> Forge.call(type));
        return new WeakReference<>(loader);
    }

    public static void main(String[] args) throws Exception {
        attempt(false, true);
        attempt(true, false);
        System.out.println("the layer unloads: " + Collect.dies(attempt(true, true)));
        System.out.println(String.class.getModule() + " " + int[].class.getModule() + " " + ModuleLayers.class.getModule().isNamed());
        System.out.println(ModuleLayer.boot().modules().size() + " " + Package.getPackages().getClass() + " " + String.class.getPackage());
    }
}
