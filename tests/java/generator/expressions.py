"""Values, conditions, and places that can be assigned."""

import re

from .choices import ARRAY_LENGTH, FLOATING, INTEGRAL, LITERALS, NARROW, NUMERIC, ROUNDS, Choices, widened
from .shared import WIDE_PARAMETERS

# Library methods, most of them intrinsics, by result. I, L, F and D stand for operands of those types.
LIBRARY = {
    "int": """Integer.bitCount(I) Integer.numberOfLeadingZeros(I) Integer.numberOfTrailingZeros(I)
        Integer.reverseBytes(I) Integer.rotateLeft(I,I) Integer.rotateRight(I,I) Integer.compareUnsigned(I,I)
        Integer.remainderUnsigned(I,I|1) Long.bitCount(L) Long.numberOfLeadingZeros(L) Long.numberOfTrailingZeros(L)
        Long.signum(L) Long.compare(L,L) Float.floatToIntBits(F) Double.compare(D,D) Math.addExact(I>>1,I) Math.round(F)
        Math.floorMod(I,I|1) Integer.valueOf(I).hashCode() (int)"a\\u20acbcdefg".charAt(I&7) ("s"+I%9).hashCode()
        counter.getAndAdd(I) counter.getAndSet(I) counter.compareAndExchange(I&1,I&3)
        (int)(short)SHORTS.get(byteArray,I&6) (int)MAX.invokeExact((int)I,(int)I)
        (int)RELINKED.invokeExact((int)I,(int)I) Short.reverseBytes((short)I)+Character.reverseBytes((char)I)""",
    "long": """Long.reverseBytes(L) Long.rotateLeft(L,I) Long.rotateRight(L,I) Math.multiplyHigh(L,L) Math.round(D)
        Double.doubleToLongBits(D) Integer.toUnsignedLong(I) Long.divideUnsigned(L,L|1) Math.floorDiv(L,L|1)
        Long.valueOf(L).longValue()""",
    "float": "Float.intBitsToFloat(I) Math.signum(F) (float)Math.sqrt(F) Math.fma(F,F,F)",
    "double": """Double.longBitsToDouble(L) Math.sqrt(D) Math.floor(D) Math.ceil(D) Math.rint(D) StrictMath.log(D)
        Math.fma(D,D,D)""",
}
CLASS_QUERIES = ["isInstance(given)", "isAssignableFrom(Late.class)", "getSuperclass() == Node.class", "isArray()"]
TEXT_QUERIES = ["length()", "hashCode()", "charAt(round & 1)", "indexOf('b')", "compareTo(TEXTS[round & 3])"]
OPERAND_TYPES = {kind[0].upper(): kind for kind in NUMERIC}


class Expressions(Choices):
    def index(self) -> str:
        return self.one_of(
            (20, lambda: f"{self.local('int')} & {ARRAY_LENGTH - 1}"),
            (10, lambda: str(self.random.randrange(ARRAY_LENGTH))),
            (
                30 * bool(self.counters),
                lambda: self.pick(*self.counters) + self.pick("", "", "", "", " + 1", " + 1", " - 1"),
            ),
            (0.5, lambda: f"{self.local('int')} % {ARRAY_LENGTH + 1}"),
            (3, lambda: self.late_small(range(ARRAY_LENGTH))),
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
            (0.6, lambda: self.pick("FIXED", "lateFixed", "lateOwn", f"later({self.local('Node')})")),
            (0.1, lambda: f"({self.rarely()} ? lateNull : {self.local('Node')})"),
            (0.2, lambda: f"{self.local('Node')}.clone()"),
        )

    def box(self) -> str:
        """Most boxes go nowhere, so the compiler need not allocate them."""
        return self.one_of(
            (6, lambda: self.local("Box")), (3, lambda: f"{self.local('Box')}.inner"), (1, lambda: "escaped")
        )

    def scratch_element(self, kind: str) -> str:
        name, length = self.random.choice(self.scratch_arrays(kind))
        return f"{name}[{self.small(range(length))}]"

    def place(self, kind: str) -> str:
        """Something that can be assigned, and that reads as `kind`."""
        stored = self.stored_as(kind)
        return self.one_of(
            (6, lambda: self.local(kind)),
            (1, lambda: f"{stored}Static"),
            (2, lambda: f"{self.node()}.{stored}Field"),
            (2, lambda: f"{stored}Array[{self.index()}]"),
            (kind == "int", lambda: f"{self.local('int[]')}[{self.index()}]"),
            (0.5 * (kind == "long"), lambda: f"grid[{self.local('int')} & 1][{self.index()}]"),
            (0.3, lambda: f"{stored}Volatile"),
            (2, lambda: f"{self.box()}.{stored}Field"),
            (2 * (kind == "int"), lambda: self.local(self.pick(*NARROW))),
            (4 * bool(self.scratch_arrays(kind)), lambda: self.scratch_element(kind)),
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
            (0.3, lambda: f"{self.box()} == {self.box()}"),
            (0.3, lambda: f"Thread.holdsLock({self.local('Node')})"),
            (0.3, lambda: f"{self.node()}.getClass().{self.pick(*CLASS_QUERIES)}"),
            (0.3, lambda: f"{self.text()}.{self.pick('equals', 'startsWith', 'contains')}({self.text()})"),
            (0.3, lambda: f"link.compareAndSet({self.node()}, {self.local('Node')})"),
            (2 * (depth > 0), lambda: f"!({self.condition(depth - 1)} {self.pick('&&', '||')} {self.condition(0)})"),
        )

    def text(self) -> str:
        number = self.local("int")
        return self.one_of(
            (2, lambda: f"TEXTS[{self.pick(f'{number} & 3', self.small(range(4)))}]"),
            (1, lambda: f"new StringBuilder(TEXTS[{number} & 3]).append({self.local('char')}).toString()"),
            (0.5, lambda: f"new String(charArray, {number} & 3, 3)"),
            (0.5, lambda: f"TEXTS[{number} & 3].substring({self.local('int')} & 1)"),
        )

    def aliased(self, stored: str) -> tuple[str, str]:
        """A VarHandle, and the coordinates of something that plain code reaches too."""
        if self.random.random() < 0.5:
            return f"{stored}InBox", self.box()
        return f"{stored}InArray", f"{stored}Array, {self.index()}"

    def unsafe_place(self, stored: str) -> str:
        """A base and an offset. Integers are read as each other; floats would show which NaN they hold."""
        if self.random.random() < 0.5:
            return f"{self.local('Box')}, {stored}Offset"
        array = stored if stored in FLOATING else self.pick("int", "long", "short", "char")
        offset = self.pick("0", "8", f"({self.local('int')} & 8)", self.late_small([0, 8]))
        return f"{array}Array, Unsafe.ARRAY_{array.upper()}_BASE_OFFSET + {offset}"

    def aliased_read(self, kind: str) -> str:
        stored = self.stored_as(kind)
        (handle, where), value = self.aliased(stored), f"({stored}) {self.value(kind, 0)}"
        unsafe, name = self.unsafe_place(stored), stored.title()
        read = self.one_of(
            (2, lambda: f"{handle}.{self.pick('get', 'getAcquire')}({where})"),
            (1, lambda: f"{handle}.{self.pick('getAndAdd', 'getAndSet')}({where}, {value})"),
            (kind in INTEGRAL, lambda: f"{handle}.compareAndExchange({where}, ({stored}) 0, {value})"),
            (3, lambda: f"Raw.UNSAFE.get{name}{self.pick('', 'Volatile')}({unsafe})"),
            (stored in INTEGRAL, lambda: f"Raw.UNSAFE.getAnd{self.pick('Add', 'Set')}{name}({unsafe}, {value})"),
        )
        return f"(({kind}) ({stored}) {read})"

    def wide_call(self, kind: str) -> str:
        """More arguments than there are registers, by each way to make a call."""
        arguments = ", ".join(
            self.local("Node") if passed == "Node" else f"({passed}) {self.value(widened(passed), 0)}"
            for passed in WIDE_PARAMETERS
        )
        callee = self.pick(f"{self.node()}.mix", f"((Valued) {self.node()}).mix", "mixed")
        if self.random.random() < 0.3:
            callee = f"(long) {self.pick('MIX', 'changeableMix')}.invoke"
        return f"(({kind}) {callee}({arguments}))"

    def boxed(self, kind: str, operand: str) -> str:
        wrapper = "Integer" if kind == "int" else kind.title()
        return self.pick(
            f"(({kind}) ({wrapper}) {operand})",
            f"((Number) ({wrapper}) {operand}).{kind}Value()",
            f"(({kind}) ({wrapper}) new Holder({operand}, round).held())",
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
                (2, lambda: self.late_constant(kind)),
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
            (1.5, lambda: self.aliased_read(kind)),
            (0.4, lambda: self.wide_call(kind)),
            (0.7, lambda: self.boxed(kind, f"({kind}) {operand()}")),
            (0.4 * is_int, lambda: f"(+{self.text()}.{self.pick(*TEXT_QUERIES)})"),
            (0.2 * is_int, lambda: f"(round < {ROUNDS - 20} ? {operand()} : Lazy.VALUE)"),
            (3 * may_call, lambda: self.call(kind)),
        )
