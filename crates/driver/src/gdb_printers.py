# Shows Swift's values in gdb as Swift would print them. Every executable with variables has a copy.
import gdb

WORD = (1 << 64) - 1
TOP_BIT = 1 << 63
STRING_BYTES_OFFSET = 16
FULL_SLOT = 0x80
GROUP_SIZE = 16
LONGEST_TEXT = 1 << 16


def read_text(address, count):
    memory = gdb.selected_inferior().read_memory(address, min(count, LONGEST_TEXT)) if count else b""
    return bytes(memory).decode("utf-8", "replace")


def field_names(type):
    return [field.name for field in type.fields()] if type.code == gdb.TYPE_CODE_STRUCT else []


class Word:
    def __init__(self, value):
        self.value = value

    def to_string(self):
        return self.value


class Text(Word):
    def display_hint(self):
        return "string"


class Elements(Word):
    def __init__(self, summary, values, hint="array"):
        self.value, self.values, self.hint = summary, values, hint

    def children(self):
        return ((str(index), value) for index, value in enumerate(self.values))

    def display_hint(self):
        return self.hint


def string(value):
    low, high = int(value["_low"]), int(value["_high"]) & WORD
    if high & TOP_BIT:
        small = (high << 64 | low).to_bytes(16, "little")
        return Text(small[: small[15] & 15].decode("utf-8", "replace"))
    return Text(read_text(high + STRING_BYTES_OFFSET, low & ~TOP_BIT))


def character(value):
    spelling = value["_spelling"]
    if int(spelling) == 1:
        return Text(chr(int(value["_key"])))
    return Text(read_text(int(spelling + 1), int(spelling.dereference())))


def array(elements):
    count = elements.type.range()[1] + 1
    if count <= 0:
        return Word('""' if elements.type.name == "String" else "[]")
    return Elements(None, (elements[index] for index in range(count)))


def table(value, is_set):
    storage = value["_table"]["storage"].dereference()
    count = int(storage["count"])
    if count == 0:
        return Word("[]" if is_set else "[:]")
    tail, slots = storage["tail"], int(storage["mask"]) + GROUP_SIZE
    controls = bytes(gdb.selected_inferior().read_memory(int(tail.address), slots))
    first = gdb.Value(int(tail.address) + slots).cast(tail.type.target().pointer())
    entries = (first[slot] for slot in range(slots) if controls[slot] >= FULL_SLOT)
    parts = ["key"] if is_set else ["key", "value"]
    return Elements(None, (entry[part] for entry in entries for part in parts), "array" if is_set else "map")


def enum(value, names):
    payloads = [name for name in names if name not in ("case", "_bits")]
    case = str(value["case"]) if "case" in names else payloads[0]
    if not case.isidentifier():
        case = payloads[0]
    if (value.type.name or "").endswith("?"):
        return Word(value["some"] if case == "some" else "nil")
    return Elements("." + case, [value[case]]) if case in payloads else Word("." + case)


def choose(value):
    type = value.type.strip_typedefs()
    name, names = type.name or "", field_names(type)
    if name in ("Int8", "UInt8"):
        return Word(str(int(value)))
    if type.code == gdb.TYPE_CODE_ENUM and not name.startswith("case of "):
        return Word("." + value.format_string(raw=True))
    if type.code == gdb.TYPE_CODE_ARRAY and type.sizeof == 0:
        return array(value)
    if type.code == gdb.TYPE_CODE_PTR and type.target().code == gdb.TYPE_CODE_ARRAY and type.target().dynamic:
        return array(value.dereference())
    if name == "String" and "_high" in names:
        return string(value)
    if names == ["_key", "_spelling"]:
        return character(value)
    if names == ["_table"]:
        return table(value, name.startswith("Set<"))
    if "case" in names or "_bits" in names:
        return enum(value, names)
    return None


def printer_for(value):
    # A variable that has no value yet holds anything, and is then shown as it is.
    try:
        return choose(value)
    except (gdb.error, IndexError, OverflowError, ValueError):
        return None


(gdb.current_objfile() or gdb).pretty_printers.append(printer_for)
