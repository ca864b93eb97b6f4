"""Writes random Java programs that always compile and always end. A seed gives the same program every time.

A program is a few methods over locals, fields, arrays and objects of every type. Loops have small bounds and a method
calls only those before it, so the work is bounded; exceptions, from any instruction, are part of the result."""

import random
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
    "RuntimeException",
]
METHODS, ROUNDS, ARRAY_LENGTH = 4, 1200, 8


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

    def index(self) -> str:
        return self.one_of(
            (20, lambda: f"{self.local('int')} & {ARRAY_LENGTH - 1}"),
            (10, lambda: str(self.random.randrange(ARRAY_LENGTH))),
            (30 * bool(self.counters), lambda: self.pick(*self.counters) + self.pick("", "", " + 1")),
            (0.5, lambda: f"{self.local('int')} % {ARRAY_LENGTH + 1}"),
        )

    def node(self) -> str:
        return self.one_of(
            (10, lambda: self.local("Node")),
            (3, lambda: f"nodes[{self.index()}]"),
            (2, lambda: f"{self.local('Node')}.next"),
            (2, lambda: f"new {self.pick('Node', 'Left', 'Right')}({self.local('int')})"),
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
            (2 * (depth > 0), lambda: f"!({self.condition(depth - 1)} {self.pick('&&', '||')} {self.condition(0)})"),
        )

    def call(self, kind: str) -> str:
        self.calls_left -= 1
        number = self.random.randrange(len(self.methods))
        arguments = [self.value(parameter, 1) for parameter in self.methods[number][1]]
        return f"(({kind}) method{number}({', '.join([*arguments, self.node()])}))"

    def value(self, kind: str, depth: int) -> str:
        def operand(of: str = kind) -> str:
            return self.value(of, depth - 1)

        if depth <= 0:
            return self.one_of(
                (3, lambda: f"({self.pick(*LITERALS[kind])})"),
                (7, lambda: self.place(kind)),
                (2 * (kind == "int"), lambda: self.pick("round", *self.counters)),
            )
        is_integral, is_int = kind in INTEGRAL, kind == "int"
        may_call = bool(self.methods) and self.calls_left > 0 and len(self.counters) < 2
        return self.one_of(
            (4, operand),
            (8, lambda: f"({operand()} {self.pick('+', '-', '*')} {operand()})"),
            (2, lambda: f"({operand()} {self.pick('/', '%')} ({operand()}{' | 1' if is_integral else ''}))"),
            (1, lambda: f"({operand()} {self.pick('/', '%')} {self.pick(*LITERALS[kind][1:])})"),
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
            (is_int, lambda: f"Long.{self.pick('bitCount', 'numberOfLeadingZeros', 'signum')}({operand('long')})"),
            (2 * is_int, lambda: f"({self.pick('', '(Valued) ')}{self.node()}).value({operand()})"),
            (3 * may_call, lambda: self.call(kind)),
        )

    def block(self, depth: int) -> str:
        return "{\n" + "\n".join(self.statement(depth) for _ in range(self.random.randint(1, 3))) + "\n}"

    def loop(self, depth: int) -> str:
        name = self.fresh("i")
        limit = self.pick("3", "5", f"({self.local('int')} & 7)", f"{self.local('int[]')}.length - 1")
        header = self.pick(
            f"int {name} = 0; {name} < {limit}; {name}++",
            f"int {name} = {limit}; {name} > 0; {name}--",
            f"int {name} = 1; {name} <= {limit}; {name} += 2",
        )
        self.counters.append(name)
        body = self.block(depth - 1)
        self.counters.pop()
        return f"{name}Loop: for ({header}) {body}"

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
            (0.5, lambda: f"{self.local('int[]')} = {self.pick('intArray', 'intArray.clone()', 'new int[8]')};"),
            (1, lambda: f"if ({self.condition(1)}) {self.jump()}"),
            (3 * nests, lambda: f"if ({self.condition(2)}) {self.block(depth - 1)} else {self.block(depth - 1)}"),
            (3 * (nests and len(self.counters) < 2), lambda: self.loop(depth)),
            (1 * nests, lambda: self.switch(depth)),
            (2 * nests, lambda: self.attempt(depth)),
            (1 * nests, lambda: f"synchronized ({self.node()}) {self.block(depth - 1)}"),
        )

    def method(self) -> str:
        self.result_type, self.calls_left = self.pick(*NUMERIC), 2
        parameters = [(self.pick(*NUMERIC), self.fresh("p")) for _ in range(self.random.choice([1, 2, 3, 10]))]
        locals_ = [
            (kind, self.fresh("v")) for kind in NUMERIC + self.random.choices(NUMERIC, k=self.random.randrange(9))
        ]
        self.variables = [*parameters, *locals_, ("Node", "given"), ("Node", "own"), ("int[]", "cells")]
        lines = [f"{kind} {name} = round * {self.pick(*LITERALS[kind][1:6])};" for kind, name in locals_]
        lines += ["Node own = new Node(round);", f"int[] cells = {self.pick('intArray', 'new int[8]')};"]
        lines += [self.statement(3) for _ in range(self.random.randint(2, 4))]
        lines.append("digest" + "".join(f".add({name})" for _, name in parameters + locals_) + ".add(own.intField);")
        lines.append(f"return {self.value(self.result_type, 2)};")
        signature = ", ".join([*(f"{kind} {name}" for kind, name in parameters), "Node given"])
        header = f"static {self.pick('', '', 'synchronized ')}{self.result_type} method{len(self.methods)}({signature})"
        self.methods.append((self.result_type, [kind for kind, _ in parameters]))
        return "\n".join([header + " {", *lines, "}"])

    def driver_call(self, number: int) -> str:
        tables = {kind: f"Edges.{kind.upper()}S" for kind in NUMERIC}
        arguments = [
            f"{tables[kind]}[round / {position + 1} % {tables[kind]}.length]"
            for position, kind in enumerate(self.methods[number][1])
        ]
        call = f"digest.add(method{number}({', '.join(arguments)}, nodes[round & 7]));"
        return f"try {{ {call} }} catch (RuntimeException e) {{ digest.add(e.getClass().getName().length()); }}"

    def program(self) -> str:
        def each(template: str) -> str:
            return " ".join(template.replace("T", kind) for kind in STORED)

        methods = "\n".join(self.method() for _ in range(METHODS))
        calls = "\n".join(self.driver_call(number) for number in range(METHODS))
        return f"""static class Seed{self.seed} {{
static final RuntimeException FAILURE = new IllegalStateException();
static final Digest digest = new Digest();
static final Node[] nodes = new Node[{ARRAY_LENGTH}];
static int round;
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
static void run() {{
for (round = 0; round < {ROUNDS}; round++) {{
for (int i = 0; i < nodes.length; i++) if (nodes[i] == null || round % 64 == i) nodes[i] = new Node(i);
if (round > {ROUNDS - 100}) nodes[round & 3] = (Node) Late.make();
if (round == {ROUNDS - 50}) nodes[5].next = null;
{calls}
Node node = nodes[round & 7] == null ? new Node(0) : nodes[round & 7];
{each("digest.add(TStatic).add(TArray[round & 7]).add(node.TField);")}
// A NaN or an infinity would otherwise stay, and hide every later result.
doubleStatic = doubleArray[round & 7] = node.doubleField = round / 3.0;
floatStatic = floatArray[round & 7] = node.floatField = round / -7f;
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
    return indented(f"public class {name} {{\n{programs}\npublic static void main(String[] args) {{\n{runs}\n}}\n}}")
