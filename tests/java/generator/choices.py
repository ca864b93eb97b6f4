"""The random choices of one program, and the names that are in scope."""

import random
from collections.abc import Callable, Sequence

INTEGRAL, FLOATING, NARROW = ["int", "long"], ["float", "double"], ["byte", "char", "short"]
NUMERIC = INTEGRAL + FLOATING
STORED = NUMERIC + NARROW
LITERALS = {
    "int": "0 1 -1 2 3 7 8 10 31 32 33 -128 255 65535 1000003 Integer.MAX_VALUE Integer.MIN_VALUE".split(),
    "long": "0L 1L -1L 2L 63L 64L -7L 0x80000000L 0xffffffffL 0x123456789abL Long.MAX_VALUE Long.MIN_VALUE".split(),
    "float": "0f -0f 1f -1.5f 0.1f 3f 16777216f 1e30f Float.MIN_VALUE Float.NaN".split(),
    "double": "0d -0d 1d 2d -2.5 0.1 2147483648d 1e19 Double.MIN_VALUE Double.POSITIVE_INFINITY Double.NaN".split(),
}
ROUNDS, ARRAY_LENGTH = 1200, 8


def widened(stored: str) -> str:
    return stored if stored in NUMERIC else "int"


class Choices:
    def __init__(self, seed: int) -> None:
        self.seed = seed
        self.random = random.Random(seed)
        self.methods: list[tuple[str, list[str]]] = []  # The result and parameter types of those written so far.
        self.variables: list[tuple[str, str]] = []  # The types and names in scope that may be assigned.
        self.counters: list[str] = []  # Of the enclosing loops; never assigned.
        self.scratch: list[tuple[str, str, int]] = []  # The element types, names and lengths of local arrays.
        self.late: dict[tuple[str, str], str] = {}  # The names of this method's late constants, by type and value.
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

    def stored_as(self, kind: str) -> str:
        return self.pick(*(stored for stored in STORED if widened(stored) == kind))

    def scratch_arrays(self, kind: str) -> list[tuple[str, int]]:
        return [(name, length) for stored, name, length in self.scratch if widened(stored) == kind]

    def made_late(self, kind: str, constant: str) -> str:
        """A constant that the compiler finds only after building: by removing phis, or by replacing scalars."""
        if self.random.random() < 0.2:
            return f"later({constant})"
        return self.late.setdefault((kind, constant), self.fresh("k"))

    def late_constant(self, kind: str) -> str:
        return self.made_late(kind, self.pick(self.literal(kind), *LITERALS[kind][:3]))

    def late_small(self, numbers: Sequence[int]) -> str:
        return self.made_late("int", str(self.random.choice(numbers)))

    def small(self, numbers: Sequence[int]) -> str:
        return str(self.random.choice(numbers)) if self.random.random() < 0.6 else self.late_small(numbers)

    def rarely(self) -> str:
        """A condition for what is slow or throws. It holds before the code is compiled, and after."""
        return f"round % 16 == {self.random.randrange(16)}"
