"""XML as a tree whose elements know their bytes, so that one can be replaced and every other byte kept."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from xml.parsers import expat

from idiomsmith.errors import InputError

DEEPEST_NESTING = 200
LONGEST_NAMESPACE = 1000  # characters; the parser copies it for each element


@dataclass(slots=True, eq=False)
class Element:
    """`data[start:end]`. Names, those of attributes too, are without their prefixes."""

    name: str
    namespace: str
    prefix: str
    attributes: dict[str, str]
    start: int
    end: int = 0
    text: str = ""  # all that stands directly in it
    children: list["Element"] = field(default_factory=list)

    def find(self, *path: str) -> "Element | None":
        """The first child of that name, then its first child of the next name, and so on."""
        child = next((child for child in self.children if child.name == path[0]), None)
        return child.find(*path[1:]) if child and path[1:] else child

    def descendants(self) -> Iterator["Element"]:
        """All the elements inside, in the order of the source."""
        pending = self.children[::-1]
        while pending:
            yield (element := pending.pop())
            pending += element.children[::-1]


def parse(data: bytes, name: str) -> Element:
    """The root of some XML in UTF-8. A document type is refused, since it could declare entities."""
    parser = expat.ParserCreate("utf-8", " ")
    parser.namespace_prefixes = True
    top = Element("", "", "", {}, 0)
    path: list[tuple[Element, list[str]]] = [(top, [])]
    names: dict[str, tuple[str, str, str]] = {}

    def split(written: str) -> tuple[str, str, str]:
        if written not in names:
            namespace, local, prefix, *_ = [*written.split(" "), ""] if " " in written else ["", written, ""]
            names[written] = local, namespace, prefix
        return names[written]

    def enter(tag: str, attributes: dict[str, str]) -> None:
        if len(path) > DEEPEST_NESTING:
            raise InputError(f"{name} is nested over the limit of {DEEPEST_NESTING} levels; flatten it")
        element = Element(*split(tag), {split(key)[0]: it for key, it in attributes.items()}, parser.CurrentByteIndex)
        path[-1][0].children.append(element)
        path.append((element, []))

    def leave(_: str) -> None:
        element, texts = path.pop()
        at = parser.CurrentByteIndex  # at the end tag, or past an element that is one tag
        is_one_tag = not (texts or element.children) and data.endswith(b"/>", element.start, at)
        element.text, element.end = "".join(texts), at if is_one_tag else data.index(b">", at) + 1

    def declare(_: str | None, namespace: str | None) -> None:
        if len(namespace or "") > LONGEST_NAMESPACE:
            raise InputError(f"{name} has a namespace over the limit of {LONGEST_NAMESPACE:,} characters; shorten it")

    def refuse(*_: object) -> None:
        raise InputError(f"{name} declares a document type or entities, which are not read; remove the <!DOCTYPE>")

    parser.StartElementHandler, parser.EndElementHandler, parser.StartDoctypeDeclHandler = enter, leave, refuse
    parser.StartNamespaceDeclHandler = declare
    parser.CharacterDataHandler = lambda text: path[-1][1].append(text)
    try:
        parser.Parse(data, True)
    except expat.ExpatError as error:
        raise InputError(f"{name} is not valid XML ({error}); save it again") from error
    return top.children[0]
