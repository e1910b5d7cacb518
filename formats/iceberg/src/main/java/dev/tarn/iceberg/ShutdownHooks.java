package dev.tarn.iceberg;

import java.io.IOException;
import java.io.InputStream;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassTransform;
import java.lang.classfile.CodeTransform;
import java.lang.classfile.instruction.InvokeInstruction;
import java.lang.constant.ConstantDescs;
import java.lang.invoke.MethodHandles;
import java.util.Objects;
import org.apache.iceberg.util.Pair;

/**
 * Keeps Iceberg's library from registering shutdown hooks, which would hold its class loader for
 * the life of the JVM, long after a container has undeployed the application.
 *
 * <p>Every scan and commit initializes the library's {@code ThreadPools}, which creates two shared
 * pools with a hook each, although Tarn brings its own threads. The library has no setting for
 * this, and a hook cannot be removed without a reference to it. So that class is defined here
 * before the library loads it, with one change: its initializer calls its own {@code
 * newFixedThreadPool} in place of {@code newExitingWorkerPool}. The pools are the same, and their
 * threads are daemons either way.
 */
final class ShutdownHooks {

  static {
    // The system class loader is never unloaded, so there the library is left as it is.
    if (!Objects.equals(Pair.class.getClassLoader(), ClassLoader.getSystemClassLoader())) {
      defineThreadPools();
    }
  }

  private ShutdownHooks() {}

  /** Call this before the library is used. The work is done once, by the static initializer. */
  static void prevent() {}

  private static void defineThreadPools() {
    CodeTransform withoutHooks =
        (code, element) -> {
          if (element instanceof InvokeInstruction call
              && call.name().equalsString("newExitingWorkerPool")) {
            code.invokestatic(call.owner().asSymbol(), "newFixedThreadPool", call.typeSymbol());
          } else {
            code.with(element);
          }
        };
    // Pair is used only as a class of the same package and loader.
    try (InputStream original = Pair.class.getResourceAsStream("ThreadPools.class")) {
      if (original != null) {
        byte[] changed =
            ClassFile.of()
                .transformClass(
                    ClassFile.of().parse(original.readAllBytes()),
                    ClassTransform.transformingMethodBodies(
                        method -> method.methodName().equalsString(ConstantDescs.CLASS_INIT_NAME),
                        withoutHooks));
        MethodHandles.privateLookupIn(Pair.class, MethodHandles.lookup()).defineClass(changed);
      }
    } catch (IOException | IllegalAccessException | LinkageError _) {
      // The application has used the library first, or has closed it to reflection. Its hooks stay.
    }
  }
}
