"""Writes random Java programs that always compile and always end. A seed gives the same program every time.

A program is a few methods over locals, fields, arrays and objects of every type. Loops have small bounds and a method
calls only those before it, so the work is bounded; exceptions, from any instruction, are part of the result."""

import random
import re
from collections.abc import Callable

INTEGRAL, FLOATING = ["int", "long"], ["float", "double"]
NUMERIC = INTEGRAL + FLOATING
STORED = NUMERIC + ["byte", "char", "short"]
LITERALS = {
    "int": "0 1 -1 2 3 7 8 10 31 32 33 -128 255 65535 1000003 Integer.MAX_VALUE Integer.MIN_VALUE".split(),
    "long": "0L 1L -1L 2L 63L 64L -7L 0x80000000L 0xffffffffL 0x123456789abL Long.MAX_VALUE Long.MIN_VALUE".split(),
    "float": "0f -0f 1f -1.5f 0.1f 3f 16777216f 1e30f Float.MIN_VALUE Float.NaN".split(),
    "double": "0d -0d 1d 2d -2.5 0.1 2147483648d 1e19 Double.MIN_VALUE Double.POSITIVE_INFINITY Double.NaN".split(),
}
EXCEPTIONS = [
    "ArithmeticException",
    "ArrayIndexOutOfBoundsException",
    "NullPointerException",
    "ClassCastException | IllegalStateException",
    "ArrayStoreException | NegativeArraySizeException",
    "RuntimeException",
]
# Library methods, most of them intrinsics, by result. I, L, F and D stand for operands of those types.
LIBRARY = {
    "int": """Integer.bitCount(I) Integer.numberOfLeadingZeros(I) Integer.numberOfTrailingZeros(I)
        Integer.reverseBytes(I) Integer.rotateLeft(I,I) Integer.rotateRight(I,I) Integer.compareUnsigned(I,I)
        Integer.remainderUnsigned(I,I|1) Long.bitCount(L) Long.numberOfLeadingZeros(L) Long.numberOfTrailingZeros(L)
        Long.signum(L) Long.compare(L,L) Float.floatToIntBits(F) Double.compare(D,D) Math.addExact(I>>1,I) Math.round(F)
        Math.floorMod(I,I|1) Integer.valueOf(I).hashCode() (int)"a\\u20acbcdefg".charAt(I&7) ("s"+I%9).hashCode()
        counter.getAndAdd(I) counter.getAndSet(I) counter.compareAndExchange(I&1,I&3)
        (int)(short)SHORTS.get(byteArray,I&6) (int)MAX.invokeExact((int)I,(int)I)""",
    "long": """Long.reverseBytes(L) Long.rotateLeft(L,I) Long.rotateRight(L,I) Math.multiplyHigh(L,L) Math.round(D)
        Double.doubleToLongBits(D) Integer.toUnsignedLong(I) Long.divideUnsigned(L,L|1) Math.floorDiv(L,L|1)
        Long.valueOf(L).longValue()""",
    "float": "Float.intBitsToFloat(I) Math.signum(F) (float)Math.sqrt(F)",
    "double": "Double.longBitsToDouble(L) Math.sqrt(D) Math.floor(D) Math.ceil(D) Math.rint(D) StrictMath.log(D)",
}
INT_ARRAYS = ["intArray", "intArray.clone()", "new int[8]", "Arrays.copyOf(intArray, 6 + round % 5)"]
OPERAND_TYPES = {kind[0].upper(): kind for kind in NUMERIC}
METHODS, ROUNDS, ARRAY_LENGTH, FAR_TRIPS = 4, 1200, 8, 1500


def widened(stored: str) -> str:
    return stored if stored in NUMERIC else "int"


class Writer:
    """Writes one program, as a nested class."""

    def __init__(self, seed: int) -> None:
        self.seed = seed
        self.random = random.Random(seed)
        self.methods: list[tuple[str, list[str]]] = []  # The result and parameter types of those written so far.
        self.variables: list[tuple[str, str]] = []  # The types and names in scope that may be assigned.
        self.counters: list[str] = []  # Of the enclosing loops; never assigned.
        self.result_type = "int"
        self.calls_left = 0
        self.names = 0

    def pick(self, *choices: str) -> str:
        return self.random.choice(choices)

    def one_of(self, *weighted: tuple[float, Callable[[], str]]) -> str:
        return self.random.choices([make for _, make in weighted], [weight for weight, _ in weighted])[0]()

    def fresh(self, prefix: str) -> str:
        self.names += 1
        return f"{prefix}{self.names}"

    def local(self, kind: str) -> str:
        return self.pick(*(name for declared, name in self.variables if declared == kind))

    def literal(self, kind: str) -> str:
        bits = self.random.randrange(2, 32 if kind == "int" else 64)
        return self.one_of(
            (3, lambda: self.pick(*LITERALS[kind][1:])),
            (kind in INTEGRAL, lambda: f"{self.random.randrange(-(2**bits), 2**bits) or 5}{'L' * (kind == 'long')}"),
        )

    def index(self) -> str:
        return self.one_of(
            (20, lambda: f"{self.local('int')} & {ARRAY_LENGTH - 1}"),
            (10, lambda: str(self.random.randrange(ARRAY_LENGTH))),
            (
                30 * bool(self.counters),
                lambda: self.pick(*self.counters) + self.pick("", "", "", "", " + 1", " + 1", " - 1"),
            ),
            (0.5, lambda: f"{self.local('int')} % {ARRAY_LENGTH + 1}"),
        )

    def node(self) -> str:
        return self.one_of(
            (10, lambda: self.local("Node")),
            (3, lambda: f"nodes[{self.index()}]"),
            (2, lambda: f"{self.local('Node')}.next"),
            (2, lambda: f"new {self.pick('Node', 'Left', 'Right')}({self.local('int')})"),
            (0.3, lambda: f"link.getAndSet({self.local('Node')})"),
            (0.3, lambda: f"({self.local('int')} > 0 ? {self.local('Node')} : own)"),
            (0.1, lambda: f"((Node) (Left) {self.local('Node')})"),
        )

    def place(self, kind: str) -> str:
        """Something that can be assigned, and that reads as `kind`."""
        stored = self.pick(*(stored for stored in STORED if widened(stored) == kind))
        return self.one_of(
            (6, lambda: self.local(kind)),
            (1, lambda: f"{stored}Static"),
            (2, lambda: f"{self.node()}.{stored}Field"),
            (2, lambda: f"{stored}Array[{self.index()}]"),
            (kind == "int", lambda: f"{self.local('int[]')}[{self.index()}]"),
            (0.5 * (kind == "long"), lambda: f"grid[{self.local('int')} & 1][{self.index()}]"),
            (0.3, lambda: f"{stored}Volatile"),
            # A box and a pair go nowhere, so the compiler need not allocate them.
            (2, lambda: f"{self.local('Box')}{self.pick('', '', '.inner')}.{stored}Field"),
            (kind == "long", lambda: f"pair[{self.pick('0', '1')}]"),
        )

    def condition(self, depth: int) -> str:
        kind = self.pick("int", *NUMERIC)
        comparison = self.pick("<", "<=", ">", ">=", "==", "!=")
        return self.one_of(
            (6, lambda: f"{self.value(kind, depth - 1)} {comparison} {self.value(kind, depth - 1)}"),
            (2, lambda: f"({self.local('int')} & {self.pick('1', '6', '63')}) == 0"),
            (1, lambda: f"round {self.pick('==', '>')} {self.random.randrange(ROUNDS * 3 // 4, ROUNDS)}"),
            (1, lambda: f"(Object) {self.node()} instanceof {self.pick('Left', 'Right', 'Valued')}"),
            (1, lambda: f"(Object) {self.node()} == {self.pick(self.node(), 'null')}"),
            (0.5, lambda: f"(flags[{self.index()}] ^= {self.local('int')} < 0)"),
            (0.5, lambda: f"(Object) {self.node()}.getClass() == {self.pick('Node', 'Left')}.class"),
            (0.3, lambda: f"link.compareAndSet({self.node()}, {self.local('Node')})"),
            (2 * (depth > 0), lambda: f"!({self.condition(depth - 1)} {self.pick('&&', '||')} {self.condition(0)})"),
        )

    def call(self, kind: str) -> str:
        self.calls_left -= 1
        number = self.random.randrange(len(self.methods))
        arguments = [self.value(parameter, 1) for parameter in self.methods[number][1]]
        return f"(({kind}) method{number}({', '.join([*arguments, self.node()])}))"

    def library_call(self, kind: str, depth: int) -> str:
        pieces = re.split(r"\b([ILFD])\b", self.pick(*LIBRARY[kind].split()))
        filled = [self.value(OPERAND_TYPES[piece], depth) if piece in OPERAND_TYPES else piece for piece in pieces]
        return f"({''.join(filled)})"

    def value(self, kind: str, depth: int) -> str:
        def operand(of: str = kind) -> str:
            return self.value(of, depth - 1)

        if depth <= 0:
            return self.one_of(
                (0.3, lambda: LITERALS[kind][0]),
                (3, lambda: f"({self.literal(kind)})"),
                (7, lambda: self.place(kind)),
                (2 * (kind == "int"), lambda: self.pick("round", *self.counters)),
            )
        is_integral, is_int = kind in INTEGRAL, kind == "int"
        may_call = bool(self.methods) and self.calls_left > 0 and len(self.counters) < 2
        return self.one_of(
            (4, operand),
            (8, lambda: f"({operand()} {self.pick('+', '-', '*')} {operand()})"),
            (2, lambda: f"({operand()} {self.pick('/', '%')} ({operand()}{' | 1' if is_integral else ''}))"),
            (1, lambda: f"({operand()} {self.pick('/', '%')} ({self.literal(kind)}))"),
            (0.2, lambda: f"({operand()} / {operand()})"),
            (4 * is_integral, lambda: f"({operand()} {self.pick('&', '|', '^')} {operand()})"),
            (3 * is_integral, lambda: f"({operand()} {self.pick('<<', '>>', '>>>')} {operand('int')})"),
            (1, lambda: f"({self.pick('-', '~') if is_integral else '-'}{operand()})"),
            (3, lambda: f"(({kind}) {operand(self.pick(*NUMERIC))})"),
            (is_int, lambda: f"(+({self.pick('byte', 'char', 'short')}) {operand()})"),
            (2, lambda: f"({self.condition(depth - 1)} ? {operand()} : {operand()})"),
            (1, lambda: f"({self.place(kind)}{self.pick('++', '--', ' += ' + operand())})"),
            (1, lambda: f"Math.{self.pick('min', 'max')}({operand()}, {operand()})"),
            (0.5, lambda: f"Math.abs({operand()})"),
            (2, lambda: self.library_call(kind, depth - 1)),
            (0.3 * is_int, lambda: f"adder({operand()}).applyAsInt({operand()})"),
            (0.3 * is_int, lambda: f"descend({self.node()}, {operand()} & 3)"),
            (2 * is_int, lambda: f"({self.pick('', '(Valued) ')}{self.node()}).value({operand()})"),
            (3 * may_call, lambda: self.call(kind)),
        )

    def block(self, depth: int) -> str:
        outer, lines = self.variables, []
        if self.random.random() < 0.2:
            name = self.fresh("b")
            lines.append(f"Box {name} = new Box({self.value('int', 0)}, {self.local('Box')});")
            self.variables = [*outer, ("Box", name)]
        lines += [self.statement(depth) for _ in range(self.random.randint(1, 3))]
        self.variables = outer
        return "\n".join(["{", *lines, "}"])

    def loop(self, depth: int) -> str:
        name, cells, number = self.fresh("i"), self.local("int[]"), self.local("int")
        limit = self.pick("3", "5", f"({number} & 7)", f"({number} & 7) + 2", f"{cells}.length - 1", f"{cells}.length")
        start = self.pick("0", "0", "0", "1", f"{self.local('int')} % 2")
        header = self.one_of(
            (4, lambda: f"int {name} = {start}; {name} < {limit}; {name}++"),
            (2, lambda: f"int {name} = {limit}; {name} > 0; {name}--"),
            (2, lambda: f"int {name} = 1; {name} <= {limit}; {name} += 2"),
            (0.1, lambda: f"int {name} = Integer.MAX_VALUE - 2; {name} > 0; {name}++"),
            # Once, and for so long that it is compiled while it runs.
            (0.5 * (not self.counters), lambda: f"int {name}Far = 0, {name} = 0; {self.far_limit(name)}"),
        )
        self.counters.append(name)
        body = self.block(depth - 1)
        self.counters.pop()
        return f"{name}Loop: for ({header}) {body}"

    def far_limit(self, name: str) -> str:
        self.calls_left = 0
        return f"{name}Far < (round == {self.pick('0', '1', '9')} ? {FAR_TRIPS} : 2); {name} = ++{name}Far % 7"

    def bulk(self) -> str:
        stored, count = self.pick(*STORED), f"{self.local('int')} & 3"
        source, target = self.random.choice(
            [
                (f"{stored}Array",) * 2,
                (self.local("int[]"), self.local("int[]")),
                ("nodes", "nodes"),
                ("nodes", "lefts"),
            ]
        )
        return self.one_of(
            (4, lambda: f"System.arraycopy({source}, {self.index()} >> 1, {target}, {self.index()} >> 1, {count});"),
            (1, lambda: f"Arrays.fill({stored}Array, ({stored}) {self.value(widened(stored), 1)});"),
            (1, lambda: f"SHORTS.set(byteArray, {self.local('int')} & 6, (short) {self.value('int', 1)});"),
            (1, lambda: f"lefts[{self.index()}] = {self.pick(self.node(), 'new Left(round)')};"),
            (0.5, lambda: f"grid = new long[2][{self.local('int')} % 2 * 4 + 8];"),
            (0.5, lambda: f"digest.add(new short[{self.local('int')} % 5].length);"),
        )

    def jump(self) -> str:
        return self.one_of(
            (4 * bool(self.counters), lambda: f"{self.pick('break', 'continue')} {self.pick(*self.counters)}Loop;"),
            (0.5, lambda: f"return {self.value(self.result_type, 1)};"),
            (0.5, lambda: "throw FAILURE;"),
        )

    def switch(self, depth: int) -> str:
        stride = self.random.choice([1, 1, 1000])
        labels = [f"case {key * stride}:" for key in self.random.sample(range(-2, 4), 3)] + ["default:"]
        cases = "\n".join(f"{label} {self.statement(depth - 1)} {self.pick('break;', '')}" for label in labels)
        return f"switch ({self.value('int', 1)} % 4 * {stride}) {{\n{cases}\n}}"

    def attempt(self, depth: int) -> str:
        handler = f"catch ({self.pick(*EXCEPTIONS)} {self.fresh('e')}) {self.block(0)}"
        return f"try {self.block(depth - 1)} {handler}" + self.pick("", "", f" finally {self.block(0)}")

    def statement(self, depth: int) -> str:
        kind, nests = self.pick("int", *NUMERIC), depth > 0
        operator = self.pick("=", "+=", "-=", "*=", *(["^=", ">>>="] if kind in INTEGRAL else []))
        compound = "+=" if operator == "=" and kind == "int" else operator  # Only these narrow by themselves.
        return self.one_of(
            (5, lambda: f"{self.local(kind)} {operator} {self.value(kind, 3)};"),
            (5, lambda: f"{self.place(kind)} {compound} {self.value(kind, 2)};"),
            (1, lambda: f"{self.local('Node')} = {self.node()};"),
            (1, lambda: f"{self.pick(self.node() + '.next', f'nodes[{self.index()}]')} = {self.node()};"),
            (0.5, lambda: f"{self.local('int[]')} = {self.pick(*INT_ARRAYS)};"),
            (1.5, self.bulk),
            (1, lambda: f"if ({self.condition(1)}) {self.jump()}"),
            (3 * nests, lambda: f"if ({self.condition(2)}) {self.block(depth - 1)} else {self.block(depth - 1)}"),
            (3 * (nests and len(self.counters) < 2), lambda: self.loop(depth)),
            (1 * nests, lambda: self.switch(depth)),
            (2 * nests, lambda: self.attempt(depth)),
            (1 * nests, lambda: f"synchronized ({self.node()}) {self.block(depth - 1)}"),
        )

    def outer_statement(self) -> str:
        """One that throws in most rounds would keep the rest of its method from running."""
        statement = self.statement(3)
        if not re.search(r"Loop: for|lefts", statement) or self.random.random() < 0.3:
            return statement
        return f"try {{\n{statement}\n}} catch (RuntimeException e) {{ note(e); }}"

    def method(self) -> str:
        self.result_type, self.calls_left = self.pick(*NUMERIC), 2
        parameters = [(self.pick(*NUMERIC), self.fresh("p")) for _ in range(self.random.choice([1, 2, 3, 10]))]
        locals_ = [
            (kind, self.fresh("v")) for kind in NUMERIC + self.random.choices(NUMERIC, k=self.random.randrange(9))
        ]
        self.variables = [*parameters, *locals_, ("Node", "given"), ("Node", "own"), ("int[]", "cells"), ("Box", "box")]
        lines = [f"{kind} {name} = round * {self.pick(*LITERALS[kind][1:6])};" for kind, name in locals_]
        lines += ["Node own = new Node(round);", f"int[] cells = {self.pick('intArray', 'new int[8]')};"]
        lines += ["Box box = new Box(round, new Box(1, null));", "long[] pair = {round, 2};"]
        lines += [self.outer_statement() for _ in range(self.random.randint(2, 4))]
        lines.append("digest" + "".join(f".add({name})" for _, name in parameters + locals_) + ".add(own.intField);")
        lines.append("digest.add(box.intField).add(box.doubleField).add(box.inner.longField).add(pair[0] ^ pair[1]);")
        lines.append(f"return {self.value(self.result_type, 2)};")
        signature = ", ".join([*(f"{kind} {name}" for kind, name in parameters), "Node given"])
        header = f"static {self.pick('', '', 'synchronized ')}{self.result_type} method{len(self.methods)}({signature})"
        self.methods.append((self.result_type, [kind for kind, _ in parameters]))
        return "\n".join([header + " throws Throwable {", *lines, "}"])

    def driver_call(self, number: int) -> str:
        tables = {kind: f"Edges.{kind.upper()}S" for kind in NUMERIC}
        arguments = [
            f"{tables[kind]}[round / {position + 1} % {tables[kind]}.length]"
            for position, kind in enumerate(self.methods[number][1])
        ]
        call = f"digest.add(method{number}({', '.join(arguments)}, nodes[round & 7]));"
        return f"try {{ {call} }} catch (RuntimeException e) {{ note(e); }}"

    def program(self) -> str:
        def each(template: str) -> str:
            return " ".join(template.replace("T", kind) for kind in STORED)

        methods = "\n".join(self.method() for _ in range(METHODS))
        calls = "\n".join(self.driver_call(number) for number in range(METHODS))
        return f"""static class Seed{self.seed} {{
static final RuntimeException FAILURE = new IllegalStateException();
static final Digest digest = new Digest();
static final Node[] nodes = new Node[{ARRAY_LENGTH}];
static final Node[] lefts = new Left[{ARRAY_LENGTH}];
static final boolean[] flags = new boolean[{ARRAY_LENGTH}];
static final AtomicInteger counter = new AtomicInteger();
static final AtomicReference<Node> link = new AtomicReference<>(new Node(0));
static long[][] grid = new long[2][{ARRAY_LENGTH}];
static int round;
{each("static volatile T TVolatile;")}
static final class Box {{
{each("T TField;")} final Box inner;
Box(int x, Box inner) {{ intField = x; this.inner = inner; }}
}}
static IntUnaryOperator adder(int x) {{ return y -> x + y + intStatic++; }}
static int descend(Node node, int depth) {{ return depth == 0 ? node.value(1) : 3 * descend(node.next, depth - 1); }}
static void note(RuntimeException e) {{
digest.add(e.getClass().getName().length());
if (round % 32 != 31) return;
for (StackTraceElement call : e.getStackTrace()) if (call.getModuleName() == null) digest.add(call.getLineNumber());
}}
{each(f"static T TStatic; static {self.pick('', 'final ')}T[] TArray = new T[{ARRAY_LENGTH}];")}
interface Valued {{ int value(int x); }}
static class Node implements Valued {{
{each("T TField;")} Node next = this;
Node(int x) {{ intField = x; }}
public int value(int x) {{ return intField + x; }}
}}
static class Left extends Node {{ Left(int x) {{ super(~x); }} public int value(int x) {{ return byteField++ ^ x; }} }}
static class Right extends Node {{ Right(int x) {{ super(x); }} }}
static class Late extends Right {{
Late() {{ super(1); }}
static Object make() {{ return new Late(); }}
public int value(int x) {{ return 1000 / (x & 15); }}
}}
{methods}
static void run() throws Throwable {{
for (round = 0; round < {ROUNDS}; round++) {{
for (int i = 0; i < nodes.length; i++) if (nodes[i] == null || round % 64 == i) nodes[i] = new Node(i);
if (round > {ROUNDS - 100}) nodes[round & 3] = (Node) Late.make();
if (round == {ROUNDS - 50}) nodes[5].next = null;
{calls}
Node node = nodes[round & 7] == null ? new Node(0) : nodes[round & 7];
{each("digest.add(TStatic).add(TVolatile).add(TArray[round & 7]).add(node.TField);")}
digest.add(grid[round & 1][round & 3]).add(flags[round & 7]).add(counter.get()).add(lefts[round & 7] == null);
// A NaN or an infinity would otherwise stay, and hide every later result.
doubleStatic = doubleVolatile = doubleArray[round & 7] = node.doubleField = round / 3.0;
floatStatic = floatVolatile = floatArray[round & 7] = node.floatField = round / -7f;
}}
digest.print("seed {self.seed}");
}}
}}"""


def indented(source: str) -> str:
    lines, depth = [], 0
    for line in source.splitlines():
        lines.append("    " * (depth - line.startswith("}")) + line)
        depth += line.count("{") - line.count("}")
    return "\n".join(lines) + "\n"


def source_file(name: str, seeds: range) -> str:
    """A class that runs the programs of several seeds, so that they share the cost of starting a VM."""
    programs = "\n".join(Writer(seed).program() for seed in seeds)
    runs = "\n".join(f"Seed{seed}.run();" for seed in seeds)
    return indented(
        f"""import java.lang.invoke.*;
import java.util.Arrays;
import java.util.concurrent.atomic.*;
import java.util.function.IntUnaryOperator;
public class {name} {{
static final VarHandle SHORTS = MethodHandles.byteArrayViewVarHandle(short[].class, java.nio.ByteOrder.BIG_ENDIAN);
static final MethodHandle MAX = findMax();
static MethodHandle findMax() {{
MethodType type = MethodType.methodType(int.class, int.class, int.class);
try {{ return MethodHandles.lookup().findStatic(Math.class, "max", type); }}
catch (ReflectiveOperationException e) {{ throw new AssertionError(e); }}
}}
{programs}
public static void main(String[] args) throws Throwable {{
{runs}
}}
}}"""
    )
