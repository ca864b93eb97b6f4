"""A heap dump of a few dozen objects, with a leak in it. A real one has megabytes, which is too much to fuzz."""

import struct

OBJECT, BOOLEAN, BYTE = 2, 4, 8
# Each class with its superclass and its fields, of which only "closed" and "coder" are not references.
CLASSES = {
    "java/lang/Object": ("", ""),
    "java/lang/String": ("java/lang/Object", "value coder"),
    "java/lang/ClassLoader": ("java/lang/Object", "parent name"),
    "java/net/URLClassLoader": ("java/lang/ClassLoader", "ucp"),
    "jdk/internal/loader/URLClassPath": ("java/lang/Object", "closed"),
    "java/lang/Thread": ("java/lang/Object", "name contextClassLoader target"),
    "java/lang/ref/Reference": ("java/lang/Object", "referent"),
    "java/lang/ref/SoftReference": ("java/lang/ref/Reference", ""),
    "java/util/HashMap": ("java/lang/Object", "table"),
    "java/util/HashMap$Node": ("java/lang/Object", "key value next"),
    "[Ljava/lang/Object;": ("java/lang/Object", ""),
    "Plugin": ("java/lang/Object", "next"),
}
INSTANCES = {
    "text": ("java/lang/String", "bytes coder"),
    "loader": ("java/net/URLClassLoader", "path - text"),
    "path": ("jdk/internal/loader/URLClassPath", "closed"),
    "thread": ("java/lang/Thread", "text loader plugin"),
    "soft": ("java/lang/ref/SoftReference", "plugin"),
    "map": ("java/util/HashMap", "table"),
    "entry": ("java/util/HashMap$Node", "text plugin -"),
    "plugin": ("Plugin", "map"),
}
SMALL_VALUES = {"closed": b"\1", "coder": b"\0"}


def tiny_dump(id_bytes: int) -> bytes:
    numbers = {"": 0, "-": 0}

    def ids(*names: str) -> bytes:
        return b"".join(numbers.setdefault(name, 16 * len(numbers)).to_bytes(id_bytes, "big") for name in names)

    def record(tag: int, body: bytes) -> bytes:
        return struct.pack(">BII", tag, 0, len(body)) + body

    def ints(*values: int) -> bytes:
        return struct.pack(f">{len(values)}i", *values)

    dump, heap = b"JAVA PROFILE 1.0.2\0" + ints(id_bytes, 0, 0), b""
    for serial, (name, (parent, fields)) in enumerate(CLASSES.items(), 1):
        dump += b"".join(record(1, ids(f"'{word}") + word.encode()) for word in [name, *fields.split()])
        dump += record(2, ints(serial) + ids(name) + ints(0) + ids(f"'{name}"))
        heap += b"\x20" + ids(name) + ints(0) + ids(parent, "loader" if name == "Plugin" else "", *"----") + ints(0)
        heap += struct.pack(">HH", 0, 1) + ids("'value") + bytes([OBJECT]) + ids("map" if "Thread" in name else "soft")
        heap += struct.pack(">H", len(fields.split()))
        for field in fields.split():
            heap += ids(f"'{field}") + bytes([{"closed": BOOLEAN, "coder": BYTE}.get(field, OBJECT)])
        heap += b"\5" + ids(name) if name != "Plugin" else b""
    for name, (kind, values) in INSTANCES.items():
        body = b"".join(SMALL_VALUES.get(value) or ids(value) for value in values.split())
        heap += b"\x21" + ids(name) + ints(0) + ids(kind) + ints(len(body)) + body
    heap += b"\x22" + ids("table") + ints(0, 2) + ids("[Ljava/lang/Object;", "-", "entry")
    heap += b"\x23" + ids("bytes") + ints(0, 4) + bytes([BYTE]) + b"shop"
    heap += b"\x08" + ids("thread") + ints(1, 1) + b"\3" + ids("plugin") + ints(1, 0)
    dump += record(4, ids("frame", "'next", "'next", "'Plugin") + ints(len(CLASSES), 7))
    dump += record(5, ints(1, 1, 1) + ids("frame"))
    return dump + record(0x1C, heap) + record(0x2C, b"")
