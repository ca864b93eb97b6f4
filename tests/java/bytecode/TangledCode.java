// jars: /usr/share/java/asm.jar
// args: 0 120
import static org.objectweb.asm.Opcodes.*;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Random;
import java.util.SplittableRandom;
import org.objectweb.asm.*;

/**
 * Random methods that verify, but that no compiler would write: blocks that jump anywhere, handlers that cover
 * themselves or are fallen into, subroutines, objects that stay unconstructed across branches, slots that change type,
 * wide locals, and numbers too large for their types. The arguments are the first seed and how many to try.
 */
public class TangledCode {
    static final String NAME = "Tangle", NARROW_TYPES = "ZBCS", BUILDER = "java/lang/StringBuilder";
    static final String[] CAUGHT = {null, "java/lang/ArithmeticException", "java/lang/RuntimeException", "java/lang/IllegalStateException"};
    static final int NUMBER = 0, FUEL = 1;

    final Random random;
    final boolean hasSubroutines;
    final int wideNumber, text, scratch, returnAddress;
    final Label[] blocks;
    final boolean[] takesException;
    final Label exit = new Label(), subroutine = new Label();
    MethodVisitor code;

    TangledCode(int seed) {
        random = new Random(new SplittableRandom(seed).nextLong());
        hasSubroutines = seed % 6 == 0;
        wideNumber = random.nextInt(4) == 0 ? 254 + random.nextInt(3) : 2;
        text = wideNumber + 2;
        scratch = text + 1;
        returnAddress = scratch + 3;
        blocks = new Label[3 + random.nextInt(6)];
        takesException = new boolean[blocks.length];
        for (int i = 0; i < blocks.length; i++) {
            blocks[i] = new Label();
            takesException[i] = i > 0 && random.nextInt(3) == 0;
        }
    }

    public static int mayThrow(int number) {
        if (number % 5 == 0) throw new IllegalStateException();
        return number >> 1;
    }

    void emit(int... opcodes) { Forge.emit(code, opcodes); }

    void pushNumber(int mask) {
        code.visitVarInsn(ILOAD, NUMBER);
        code.visitLdcInsn(mask);
        emit(IAND);
    }

    /** Takes the int on top of the stack into the result. */
    void mix() {
        code.visitVarInsn(ILOAD, NUMBER);
        code.visitLdcInsn(random.nextInt(1000) * 2 + 31);
        emit(IMUL, IADD, DUP);
        code.visitIntInsn(BIPUSH, 7);
        emit(IUSHR, IXOR);
        code.visitVarInsn(ISTORE, NUMBER);
    }

    void mixText(int local) {
        code.visitVarInsn(ALOAD, local);
        code.visitMethodInsn(INVOKEVIRTUAL, Forge.OBJECT, "toString", "()Ljava/lang/String;", false);
        code.visitMethodInsn(INVOKEVIRTUAL, Forge.OBJECT, "hashCode", "()I", false);
        mix();
    }

    void eitherWay(Runnable one, Runnable other) {
        Label second = new Label(), join = new Label();
        pushNumber(1 << random.nextInt(8));
        code.visitJumpInsn(IFEQ, second);
        one.run();
        code.visitJumpInsn(GOTO, join);
        code.visitLabel(second);
        other.run();
        code.visitLabel(join);
    }

    void constructLate() {
        code.visitTypeInsn(NEW, BUILDER);
        code.visitVarInsn(ASTORE, scratch);
        Runnable construct = () -> {
            code.visitVarInsn(ALOAD, scratch);
            code.visitLdcInsn("made " + random.nextInt(100));
            code.visitMethodInsn(INVOKESPECIAL, BUILDER, "<init>", "(Ljava/lang/String;)V", false);
        };
        eitherWay(this::narrow, () -> {});
        eitherWay(construct, construct);
        mixText(scratch);
    }

    void narrow() {
        String type = "" + NARROW_TYPES.charAt(random.nextInt(NARROW_TYPES.length()));
        pushNumber(-1);
        switch (random.nextInt(4)) {
            case 0 -> {
                code.visitFieldInsn(PUTSTATIC, NAME, "shared", type);
                code.visitFieldInsn(GETSTATIC, NAME, "shared", type);
            }
            case 1 -> {
                Forge.construct(code, NAME);
                emit(DUP_X1, SWAP);
                code.visitFieldInsn(PUTFIELD, NAME, "own", type);
                code.visitFieldInsn(GETFIELD, NAME, "own", type);
            }
            case 2 -> code.visitMethodInsn(INVOKESTATIC, NAME, "pass", "(I)" + type, false);
            default -> {
                emit(ICONST_1);
                code.visitIntInsn(NEWARRAY, type.equals("Z") ? T_BOOLEAN : T_BYTE);
                emit(DUP_X1, SWAP, ICONST_0, SWAP, BASTORE, ICONST_0, BALOAD);
            }
        }
        mix();
    }

    /** The subroutine is called with a reference in the scratch slot, and with a number. */
    void callSubroutine() {
        boolean keepsText = random.nextBoolean();
        code.visitVarInsn(keepsText ? ALOAD : ILOAD, keepsText ? text : NUMBER);
        code.visitVarInsn(keepsText ? ASTORE : ISTORE, scratch);
        code.visitJumpInsn(JSR, subroutine);
        if (keepsText) mixText(scratch);
    }

    void statement() {
        switch (random.nextInt(hasSubroutines ? 11 : 9)) {
            case 0 -> code.visitIincInsn(NUMBER, random.nextInt(60000) - 30000);
            case 1 -> {
                pushNumber(-1);
                pushNumber(7);
                emit(IDIV);
                mix();
            }
            case 2 -> {
                pushNumber(-1);
                code.visitMethodInsn(INVOKESTATIC, "TangledCode", "mayThrow", "(I)I", false);
                mix();
            }
            case 3 -> {
                pushNumber(-1);
                Forge.describe(code, "I");
                code.visitVarInsn(ASTORE, text);
            }
            case 4 -> {
                code.visitVarInsn(LLOAD, wideNumber);
                pushNumber(-1);
                emit(I2L, DUP2_X2, LMUL, LADD, DUP2);
                code.visitVarInsn(LSTORE, wideNumber);
                code.visitVarInsn(LSTORE, scratch + random.nextInt(2));
            }
            case 5 -> eitherWay(() -> {
                code.visitVarInsn(ALOAD, text);
                code.visitVarInsn(ASTORE, scratch + 1);
            }, () -> {
                emit(FCONST_2);
                code.visitVarInsn(FSTORE, scratch + 1);
            });
            case 6 -> constructLate();
            case 7, 8 -> narrow();
            default -> callSubroutine();
        }
    }

    /** Mostly forwards, or few loops would have just one way in. */
    int target(int from) { return random.nextInt(3) == 0 ? random.nextInt(blocks.length) : from + 1 + random.nextInt(blocks.length - from); }

    Label labelOf(int block) { return block < blocks.length ? blocks[block] : exit; }

    boolean prepareToEnter(int block) {
        boolean isHandler = block < blocks.length && takesException[block];
        if (isHandler) Forge.construct(code, "java/lang/IllegalStateException");
        return isHandler;
    }

    void ending(int block) {
        int target = target(block), how = random.nextInt(6);
        if (how == 0) {
            eitherWay(() -> {}, () -> {
                Label stay = new Label();
                pushNumber(0x300);
                code.visitJumpInsn(IFNE, stay);
                Forge.construct(code, "java/lang/ArithmeticException");
                emit(ATHROW);
                code.visitLabel(stay);
            });
        } else if (how < 5) {
            boolean hasPushed = prepareToEnter(target);
            Label next = new Label();
            pushNumber(how == 1 ? 0x31 : 3);
            if (how < 3) code.visitJumpInsn(IFNE, labelOf(target));
            else if (how == 3) code.visitTableSwitchInsn(1, 2, labelOf(target), next, labelOf(target));
            else code.visitLookupSwitchInsn(next, new int[] {-1, 0, 3}, new Label[] {next, labelOf(target), labelOf(target)});
            code.visitLabel(next);
            if (hasPushed) emit(POP);
        }
        prepareToEnter(block + 1);
    }

    void body(MethodVisitor visitor) {
        code = visitor;
        for (int i = 0; i < 2 * blocks.length; i++) {
            int handler = i % blocks.length, start = random.nextInt(blocks.length), end = start + 1 + random.nextInt(blocks.length - start);
            if (takesException[handler]) code.visitTryCatchBlock(blocks[start], labelOf(end), blocks[handler], CAUGHT[random.nextInt(CAUGHT.length)]);
        }
        emit(LCONST_1);
        code.visitVarInsn(LSTORE, wideNumber);
        code.visitLdcInsn("start");
        code.visitVarInsn(ASTORE, text);
        for (int block = 0; block < blocks.length; block++) {
            code.visitLabel(blocks[block]);
            if (takesException[block]) code.visitVarInsn(ASTORE, text);
            code.visitIincInsn(FUEL, -1);
            code.visitVarInsn(ILOAD, FUEL);
            code.visitJumpInsn(IFLT, exit);
            if (takesException[block]) mixText(text);
            for (int i = random.nextInt(4); i >= 0; i--) statement();
            ending(block);
        }
        code.visitLabel(exit);
        mixText(text);
        code.visitVarInsn(LLOAD, wideNumber);
        emit(L2I);
        pushNumber(-1);
        emit(IADD, IRETURN);
        if (!hasSubroutines) return;
        code.visitLabel(subroutine);
        code.visitVarInsn(ASTORE, returnAddress);
        narrow();
        mixText(text);
        code.visitVarInsn(RET, returnAddress);
    }

    byte[] classFile() {
        Forge forge = new Forge(V1_5, ACC_PUBLIC | ACC_SUPER, NAME, Forge.OBJECT).constructor();
        for (String type : NARROW_TYPES.split("")) {
            forge.field(ACC_STATIC, "shared", type).field(0, "own", type).method(ACC_STATIC, "pass", "(I)" + type, pass -> {
                pass.visitVarInsn(ILOAD, 0);
                pass.visitInsn(IRETURN);
            });
        }
        byte[] old = forge.method(ACC_PUBLIC | ACC_STATIC | (random.nextBoolean() ? ACC_SYNCHRONIZED : 0), "run", "(II)I", this::body).bytes();
        if (hasSubroutines || random.nextInt(4) == 0) return old;
        old[7] = V17;
        ClassWriter withFrames = new ClassWriter(ClassWriter.COMPUTE_FRAMES);
        new ClassReader(old).accept(new ClassVisitor(ASM8, withFrames) {}, 0);
        return withFrames.toByteArray();
    }

    static String outcome(byte[] classFile) throws ReflectiveOperationException {
        Method run = new Isolated().with(NAME, classFile).loadClass(NAME).getMethod("run", int.class, int.class);
        int digest = 0, thrownCount = 0;
        for (int input = 0; input < 15; input++) {
            try {
                digest = digest * 31 + (int) run.invoke(null, input * 0x9e3779b9, 100);
            } catch (InvocationTargetException e) {
                digest = digest * 31 + e.getCause().toString().hashCode();
                thrownCount++;
            }
        }
        return digest + ", " + thrownCount + " threw, " + Thread.holdsLock(run.getDeclaringClass());
    }

    public static void main(String[] arguments) {
        int first = Integer.parseInt(arguments[0]), count = Integer.parseInt(arguments[1]);
        for (int seed = first; seed < first + count; seed++) {
            byte[] classFile = new TangledCode(seed).classFile();
            Show.kind("seed " + seed, () -> outcome(classFile));
        }
    }
}
