"""Methods, the class around them with the loop that calls them, and a source file of such classes."""

import re

from .choices import ARRAY_LENGTH, LITERALS, NUMERIC, ROUNDS, STORED, widened
from .shared import SHARED, WIDE_ARGUMENTS, WIDE_SIGNATURE, each
from .statements import Statements

METHODS = 4
LATE_REFERENCES = [
    ("Node", "lateFixed", "FIXED"),
    ("Node", "lateOwn", "own"),
    ("Node", "lateNull", "null"),
    ("int[]", "lateCells", "intArray"),
]


class Program(Statements):
    """Writes one program, as a nested class."""

    def outer_statement(self) -> str:
        """One that throws in most rounds would keep the rest of its method from running."""
        statement = self.statement(3)
        if not re.search(r"Loop: |lefts|arraycopy", statement) or self.random.random() < 0.3:
            return statement
        return f"try {{\n{statement}\n}} catch (RuntimeException e) {{ note(e); }}"

    def late_declarations(self, body: list[str]) -> list[str]:
        """A loop seems to change these, so each is a phi until the whole graph is built."""
        used = [late for late in LATE_REFERENCES if any(late[1] in line for line in body)]
        used += [(kind, name, value) for (kind, value), name in self.late.items()]
        changes = " ".join(f"{name} = {'0' if kind in NUMERIC else 'null'};" for kind, name, _ in used)
        declarations = [f"{kind} {name} = {value};" for kind, name, value in used]
        return [*declarations, f"for (int once = 0; once < 1; once++) if (NEVER) {{ {changes} }}"]

    def method(self) -> str:
        self.result_type, self.calls_left = self.pick(*NUMERIC, *STORED), 2
        parameters = [(self.pick(*NUMERIC), self.fresh("p")) for _ in range(self.random.choice([1, 2, 3, 3, 10, 18]))]
        more = self.random.choices(NUMERIC, k=self.random.choice([0, 1, 2, 4, 6, 8, 28]))
        locals_ = [(kind, self.fresh("v")) for kind in STORED + more]
        self.variables = [*parameters, *locals_, ("Node", "given"), ("Node", "own"), ("int[]", "cells"), ("Box", "box")]
        self.late, self.scratch = {}, []
        lines = [
            f"{kind} {name} = ({kind}) (round * {self.pick(*LITERALS[widened(kind)][1:6])});" for kind, name in locals_
        ]
        lines += ["Node own = new Node(round);", f"int[] cells = {self.pick('intArray', 'new int[8]')};"]
        lines += ["Box box = new Box(round, new Box(1, null));", "long[] pair = {round, 2};"]
        prologue, lines = lines, [self.scratch_array()]
        lines += [self.outer_statement() for _ in range(self.random.randint(2, 4))]
        lines.append("digest" + "".join(f".add({name})" for _, name in parameters + locals_) + ".add(own.intField);")
        lines.append("digest.add(box.intField).add(box.doubleField).add(box.inner.longField).add(pair[0] ^ pair[1]);")
        lines.append(self.returning(2))
        signature = ", ".join([*(f"{kind} {name}" for kind, name in parameters), "Node given"])
        header = f"static {self.pick('', '', 'synchronized ')}{self.result_type} method{len(self.methods)}({signature})"
        self.methods.append((self.result_type, [kind for kind, _ in parameters]))
        return "\n".join([header + " throws Throwable {", *prologue, *self.late_declarations(lines), *lines, "}"])

    def driver_call(self, number: int) -> str:
        tables = {kind: f"Edges.{kind.upper()}S" for kind in NUMERIC}
        arguments = [
            f"{tables[kind]}[round / {position + 1} % {tables[kind]}.length]"
            for position, kind in enumerate(self.methods[number][1])
        ]
        call = f"digest.add(method{number}({', '.join(arguments)}, nodes[round & 7]));"
        return f"try {{ {call} }} catch (RuntimeException e) {{ note(e); }}"

    def program(self) -> str:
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
static Box escaped = new Box(0, null);
static final Node FIXED = new Right(5);
static final MutableCallSite SITE = new MutableCallSite(MAX);
static final MethodHandle RELINKED = SITE.dynamicInvoker();
static class Lazy {{ static final int VALUE = intStatic++ + nodes.length; }}
static IntUnaryOperator adder(int x) {{ return y -> x + y + intStatic++; }}
static int descend(Node node, int depth) {{ return depth == 0 ? node.value(1) : 3 * descend(node.next, depth - 1); }}
static void note(RuntimeException e) {{
digest.add(e.getClass().getName().length());
if (round % 32 != 31) return;
for (StackTraceElement call : e.getStackTrace()) if (call.getModuleName() == null) digest.add(call.getLineNumber());
}}
{each(f"static T TStatic; static {self.pick('', 'final ')}T[] TArray = new T[{ARRAY_LENGTH}];")}
interface Valued {{ int value(int x); long mix({WIDE_SIGNATURE}); }}
static class Node implements Valued, Cloneable {{
{each("T TField;")} Node next = this;
Node(int x) {{ intField = x; }}
public int value(int x) {{ return intField + x; }}
public long mix({WIDE_SIGNATURE}) {{ return intField + mixed({WIDE_ARGUMENTS}); }}
public Node clone() {{ try {{ return (Node) super.clone(); }} catch (CloneNotSupportedException e) {{ return null; }} }}
}}
static class Left extends Node {{
Left(int x) {{ super(~x); }}
public int value(int x) {{ return byteField++ ^ x; }}
public long mix({WIDE_SIGNATURE}) {{ return ~super.mix({WIDE_ARGUMENTS}); }}
}}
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
if (round == {ROUNDS - 70}) SITE.setTarget(MIN);
if (round == {ROUNDS - 50}) nodes[5].next = null;
{calls}
Node node = nodes[round & 7] == null ? new Node(0) : nodes[round & 7];
{each("digest.add(TStatic).add(TVolatile).add(TArray[round & 7]).add(node.TField).add(escaped.TField);")}
digest.add(grid[round & 1][round & 3]).add(flags[round & 7]).add(counter.get()).add(lefts[round & 7] == null);
// A NaN or an infinity would otherwise stay, and hide every later result.
doubleStatic = doubleVolatile = doubleArray[round & 7] = node.doubleField = round / 3.0;
escaped.doubleField = FIXED.doubleField = escaped.floatField = FIXED.floatField = round;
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
    programs = "\n".join(Program(seed).program() for seed in seeds)
    runs = "\n".join(f"Seed{seed}.run();" for seed in seeds)
    # What is meant to trip an optimizer may trip HotSpot's too, and not in every run. Its interpreter is the oracle.
    return indented(
        f"""// java: -Xint
import java.lang.invoke.*;
import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.concurrent.atomic.*;
import java.util.function.IntUnaryOperator;
import sun.misc.Unsafe;
public class {name} {{
{SHARED}
{programs}
public static void main(String[] args) throws Throwable {{
{runs}
}}
}}"""
    )
