"""Statements and blocks."""

from .choices import ARRAY_LENGTH, INTEGRAL, NUMERIC, STORED, widened
from .expressions import Expressions

EXCEPTIONS = [
    "ArithmeticException",
    "ArrayIndexOutOfBoundsException",
    "NullPointerException",
    "ClassCastException | IllegalStateException",
    "ArrayStoreException | NegativeArraySizeException",
    "RuntimeException",
]
INT_ARRAYS = ["intArray", "intArray.clone()", "new int[8]", "lateCells", "Arrays.copyOf(intArray, 6 + round % 5)"]
FAR_TRIPS = 1500


class Statements(Expressions):
    def block(self, depth: int) -> str:
        outer, outer_scratch, lines = self.variables, self.scratch, []
        if self.random.random() < 0.2:
            name = self.fresh("b")
            lines.append(f"Box {name} = new Box({self.value('int', 0)}, {self.local('Box')});")
            self.variables = [*outer, ("Box", name)]
        if self.random.random() < 0.15:
            lines.append(self.scratch_array())
        lines += [self.statement(depth) for _ in range(self.random.randint(1, 3))]
        self.variables, self.scratch = outer, outer_scratch
        return "\n".join(["{", *lines, "}"])

    def scratch_array(self) -> str:
        stored, name, length = self.pick(*STORED), self.fresh("s"), self.random.choice([1, 2, 3, 4, 6, 16, 17])
        self.scratch = [*self.scratch, (stored, name, length)]
        return f"{stored}[] {name} = new {stored}[{self.small([length])}];"

    def overrun(self) -> str:
        """An array that goes nowhere, with a length or an index that may be wrong. Deoptimization makes it next to
        another, which shows what is written past its end."""
        stored, name, length = self.pick(*STORED), self.fresh("s"), self.random.choice([-1, 0, 1, 2, 2, 3, 4])
        index = self.small([-1, 0, *range(length, length + 6), 2**28, 2**31 - 1])
        store = f"{name}[{index}] = ({stored}) {self.value(widened(stored), 0)};"
        return f"""if ({self.rarely()}) {{
int[] {name}Next = {{-1, -1, -1, -1}};
try {{
{stored}[] {name} = new {stored}[{self.pick(self.small([length]), self.late_small([length]))}];
{self.pick(store, store, f"digest.add({name}[{index}]);")}
}} catch (RuntimeException e) {{ note(e); }}
digest.add({name}Next.getClass() == int[].class){"".join(f".add({name}Next[{at}])" for at in range(4))};
}}"""

    def dimensions(self) -> str:
        count, made = self.random.randint(2, 10), self.pick(*STORED, "Node")
        lengths = [self.small([1, 1, 1, 2]) for _ in range(count - 1)]
        lengths.append(self.pick(self.small(range(4)), f"{self.local('int')} % 4 + 2"))
        array = f"new {made}[{']['.join(lengths)}]{self.pick('', '[]')}"
        return f"if ({self.rarely()}) digest.add(shape({array}));"

    def escape(self) -> str:
        box = self.local("Box")
        return self.one_of(
            (3, lambda: f"if ({self.pick(self.rarely(), self.condition(0))}) escaped = {box};"),
            (1, lambda: f"if ({self.condition(0)}) {box} = new Box({self.value('int', 0)}, {self.local('Box')});"),
            (1, lambda: f"{box}.partner = {self.local('Box')};"),
            (1, lambda: f"if ({box}.partner != null) {box}.partner.longField += {self.value('long', 0)};"),
            (1, lambda: f"try {{ touch({box}, {self.value('int', 0)}); }} catch (Escape e) {{ escaped = e.box; }}"),
        )

    def aliased_write(self) -> str:
        stored = self.pick(*STORED)
        (handle, where), value = self.aliased(stored), f"({stored}) {self.value(widened(stored), 1)}"
        return self.pick(
            f"{handle}.{self.pick('set', 'setRelease', 'setVolatile')}({where}, {value});",
            f"Raw.UNSAFE.put{stored.title()}{self.pick('', 'Volatile')}({self.unsafe_place(stored)}, {value});",
        )

    def loop(self, depth: int) -> str:
        name, cells, number = self.fresh("i"), self.local("int[]"), self.local("int")
        limit = self.pick("3", "5", f"({number} & 7)", f"({number} & 7) + 2", f"{cells}.length - 1", f"{cells}.length")
        limit = self.pick(limit, limit, limit, self.late_small(range(-1, ARRAY_LENGTH + 2)))
        start = self.pick("0", "0", "0", "1", f"{self.local('int')} % 2", self.late_small([-1, 0, 0, 1, 2]))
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

    def tested_last(self, depth: int) -> str:
        name, limit = self.fresh("i"), self.small(range(1, 5))
        self.counters.append(name)
        body = self.block(depth - 1)
        self.counters.pop()
        return f"{{ int {name} = 0; {name}Loop: do {body} while (++{name} < {limit}); }}"

    def far_limit(self, name: str) -> str:
        self.calls_left = 0
        return f"{name}Far < (round == {self.pick('0', '1', '9')} ? {FAR_TRIPS} : 2); {name} = ++{name}Far % 7"

    def wild_index(self) -> str:
        return self.pick(f"{self.local('int')} % 6", self.small(range(5)), self.small([-1, 1, 8, 2**31 - 1]))

    def bulk(self) -> str:
        stored, count = self.pick(*STORED), f"{self.local('int')} & 3"
        made = f"{self.pick(f'{stored}.class', f'{stored}[].class', 'given.getClass()')}, {count}"
        source, target = self.random.choice(
            [
                (f"{stored}Array",) * 2,
                (self.local("int[]"), self.local("int[]")),
                ("nodes", "nodes"),
                ("nodes", "lefts"),
                *((name, f"{element}Array")[:: self.random.choice([1, -1])] for element, name, _ in self.scratch),
            ]
        )
        wild = ", ".join([source, self.wild_index(), self.pick(target, "charArray"), self.wild_index()])
        return self.one_of(
            (4, lambda: f"System.arraycopy({source}, {self.index()} >> 1, {target}, {self.index()} >> 1, {count});"),
            (1, lambda: f"if ({self.rarely()}) System.arraycopy({wild}, {self.wild_index()});"),
            (0.5, lambda: f"digest.add(shape({self.pick(source + '.clone()', f'Array.newInstance({made})')}));"),
            (1, lambda: f"Arrays.fill({stored}Array, ({stored}) {self.value(widened(stored), 1)});"),
            (1, lambda: f"SHORTS.set(byteArray, {self.local('int')} & 6, (short) {self.value('int', 1)});"),
            (1, lambda: f"lefts[{self.index()}] = {self.pick(self.node(), 'new Left(round)')};"),
            (0.5, lambda: f"grid = new long[2][{self.local('int')} % 2 * 4 + 8];"),
            (0.5, lambda: f"digest.add(new short[{self.local('int')} % 5].length);"),
        )

    def lanes(self) -> str:
        """A loop that is long and plain enough for vectors, or that is empty."""
        stored, a, b, i, total = self.pick(*STORED), *(self.fresh(letter) for letter in "abit")
        operators = ["+", "-", "*", *(["/"] if stored in ("float", "double") else ["^", "&", "|", "<<", ">>", ">>>"])]

        def term(depth: int) -> str:
            if depth:
                return f"({term(depth - 1)} {self.pick(*operators)} {term(self.random.randrange(depth))})"
            offset = self.pick("", "", "", " - 1", " + 1")
            return self.pick(f"{a}[{i}{offset}]", f"{b}[{i}{offset}]", f"{a}[{i}]", "3", self.local("int"))

        store, add = f"{a}[{i}] = ({stored}) {term(2)};", f"{total} += {term(1)};"
        leave = f"if (({i} == {self.local('int')} % 90 ? 2 : 3) == 2) break;"
        step = self.pick("1", "1", "1", "3")
        return f"""{{
            {stored}[] {a} = new {stored}[80], {b} = {self.pick(a, f"new {stored}[80]")};
            for (int {i} = 0; {i} < 80; {i}++) {b}[{i}] = ({stored}) ({i} * 0x9e3779b9 + round);
            {self.pick("int", "long")} {total} = 0;
            for (int {i} = 1; {i} {self.pick("<", "<=")} 70 + ({self.local("int")} & 7); {i} += {step}) {{
                {self.pick(store, add, store + add, f"{total} += 3;", leave)}
            }}
            digest.add({total}).add(Arrays.hashCode({a}));
        }}"""

    def returning(self, depth: int) -> str:
        return f"return ({self.result_type}) {self.value(widened(self.result_type), depth)};"

    def jump(self) -> str:
        return self.one_of(
            (4 * bool(self.counters), lambda: f"{self.pick('break', 'continue')} {self.pick(*self.counters)}Loop;"),
            (0.5, lambda: self.returning(1)),
            (0.5, lambda: "throw FAILURE;"),
        )

    def switch(self, depth: int) -> str:
        stride = self.random.choice([1, 1, 1000])
        labels = [f"case {key * stride}:" for key in self.random.sample(range(-2, 4), 3)] + ["default:"]
        cases = "\n".join(f"{label} {self.statement(depth - 1)} {self.pick('break;', '')}" for label in labels)
        return f"switch ({self.value('int', 1)} % 4 * {stride}) {{\n{cases}\n}}"

    def attempt(self, depth: int) -> str:
        handler = f"catch ({self.pick(*EXCEPTIONS)} {self.fresh('e')}) {self.block(0)}"
        ending = self.pick(handler, handler, f"{handler} finally {self.block(0)}", f"finally {self.block(0)}")
        return f"try {self.block(depth - 1)} {ending}"

    def locked(self, depth: int) -> str:
        body = self.block(depth - 1) if self.random.random() < 0.7 else f"{{\n{self.attempt(depth)}\n}}"
        return f"synchronized ({self.pick(self.node(), self.node(), self.box())}) {body}"

    def locked_again(self) -> str:
        lock = self.local("Box")
        return f"synchronized ({lock}) {{ {lock}.longField++; }} synchronized ({lock}) {self.block(0)}"

    def merged_test(self) -> str:
        """A test of a value that is known on some of the ways to it."""
        number = f"{self.condition(0)} ? {self.pick('0', '1', '-1')} : {self.pick('0', self.value('int', 0))}"
        node = f"{self.condition(0)} ? null : {self.node()}"
        test = self.pick(f"({number}) {self.pick('==', '<', '>=')} 0", f"({node}) {self.pick('==', '!=')} null")
        return f"if ({test}) {self.block(0)}"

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
            (0.6, self.lanes),
            (0.8, self.escape),
            (0.3 * nests, self.locked_again),
            (0.8 * nests, self.merged_test),
            (0.7, self.aliased_write),
            (0.4, self.overrun),
            (0.2, self.dimensions),
            (1, lambda: f"if ({self.condition(1)}) {self.jump()}"),
            (3 * nests, lambda: f"if ({self.condition(2)}) {self.block(depth - 1)} else {self.block(depth - 1)}"),
            (3 * (nests and len(self.counters) < 2), lambda: self.loop(depth)),
            (1 * nests, lambda: self.switch(depth)),
            (2 * nests, lambda: self.attempt(depth)),
            (1 * nests, lambda: self.locked(depth)),
            (0.5 * (nests and len(self.counters) < 2), lambda: self.tested_last(depth)),
        )
