"""The Java that the programs of one source file have in common."""

import re

from .choices import NUMERIC, STORED

WIDE_PARAMETERS = "int double Node byte long float char double Node short float long int double int".split()
WIDE_NAMES = [f"a{position}" for position in range(len(WIDE_PARAMETERS))]
WIDE_ARGUMENTS = ", ".join(WIDE_NAMES)
WIDE_SIGNATURE = ", ".join(f"{kind} {name}" for kind, name in zip(WIDE_PARAMETERS, WIDE_NAMES)).replace(
    "Node", "Object"
)
WIDE_TERMS = [
    f"({name} == a2 ? 1 : 2)" if kind == "Node" else f"(long) {name}" for kind, name in zip(WIDE_PARAMETERS, WIDE_NAMES)
]


def each(template: str, kinds: list[str] = STORED) -> str:
    """The template for each type, which stands for a T that starts a word."""
    return " ".join(re.sub(r"\bT", kind, template) for kind in kinds)


SHARED = f"""static final boolean NEVER = Boolean.getBoolean("never");
static final String[] TEXTS = {{"ab", "abc", "a\\u20acb", new String("abc")}};
static final class Box {{
{each("T TField;")} final Box inner; Box partner;
Box(int x, Box inner) {{ intField = x; this.inner = inner; }}
}}
record Holder(Object held, int count) {{}}
static final class Escape extends Exception {{
final Box box;
Escape(Box box) {{ super(null, null, false, false); this.box = box; }}
}}
static void touch(Box box, int x) throws Escape {{ if ((box.intField++ + x & 7) == 0) throw new Escape(box); }}
// Read in a loop, a new array's element is unknown until the array is replaced by scalars.
{each("static T later(T x) { T[] cell = {x}; int i = 0; do x = cell[0]; while (i++ < 1); return x; }", NUMERIC)}
@SuppressWarnings("unchecked")
static <N> N later(N x) {{ Object[] cell = {{x}}; int i = 0; do x = (N) cell[0]; while (i++ < 1); return x; }}
static long shape(Object array) {{
long inside = array instanceof Object[] rows && rows.length > 0 && rows[0] instanceof Cloneable row
&& row.getClass().isArray() ? shape(row) : 1;
return inside * 31 + Array.getLength(array);
}}
static long mixed({WIDE_SIGNATURE}) {{
return {" + ".join(f"{2 * position + 1} * {term}" for position, term in enumerate(WIDE_TERMS))};
}}
static MethodHandle findStatic(Class<?> holder, String name, Class<?> result, Class<?>... parameters) {{
try {{ return MethodHandles.lookup().findStatic(holder, name, MethodType.methodType(result, parameters)); }}
catch (ReflectiveOperationException e) {{ throw new AssertionError(e); }}
}}
static VarHandle findInBox(String name, Class<?> type) {{
try {{ return MethodHandles.lookup().findVarHandle(Box.class, name, type); }}
catch (ReflectiveOperationException e) {{ throw new AssertionError(e); }}
}}
static final MethodHandle MAX = findStatic(Math.class, "max", int.class, int.class, int.class);
static final MethodHandle MIN = findStatic(Math.class, "min", int.class, int.class, int.class);
static final MethodHandle MIX = findStatic(Box.class.getEnclosingClass(), "mixed", long.class,
{", ".join(f"{kind}.class" for kind in WIDE_PARAMETERS).replace("Node", "Object")});
static MethodHandle changeableMix = MIX;
static final VarHandle SHORTS = MethodHandles.byteArrayViewVarHandle(short[].class, java.nio.ByteOrder.BIG_ENDIAN);
{each('static final VarHandle TInBox = findInBox("TField", T.class);')}
{each("static final VarHandle TInArray = MethodHandles.arrayElementVarHandle(T[].class);")}
{each('static final long TOffset = Raw.UNSAFE.objectFieldOffset(Raw.field(Box.class, "TField"));')}"""
