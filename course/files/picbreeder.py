"""Reads the XML of the genomes that Picbreeder's users bred."""

from xml.etree.ElementTree import Element, ParseError, fromstring

type Names = tuple[str, ...]
INPUTS, GREY, COLOUR = ("x", "y", "d"), ("ink",), ("hue", "saturation", "brightness")


def parse(
    text: str,
) -> tuple[Names, Names, dict[int, str], dict[int, tuple[int, int, float, bool]]]:
    """The inputs, the outputs, each node's function, and the links."""
    if "<!DOCTYPE" in text:  # its entities could expand without limit
        raise ValueError("it has a DOCTYPE, which no Picbreeder genome has")
    try:
        root = fromstring(text)
    except ParseError as error:
        raise ValueError(f"its XML is damaged ({error})") from None
    if (count := len(list(root.iter("genome")))) != 1:
        raise ValueError(f"it should hold one <genome>, but holds {count}")
    nodes = list(root.iter("node"))
    labelled = {node.get("label"): node for node in nodes}
    outputs = COLOUR if "hue" in labelled else GREY
    for name in ("bias", *INPUTS, *outputs):
        if name not in labelled:
            raise ValueError(f"it has no node labelled {name}")
    named = [labelled[name] for name in ("bias", *INPUTS, *outputs)]
    ordered = named + [node for node in nodes if node not in named]
    number = {_identity(node, "marking"): n for n, node in enumerate(ordered)}
    if len(number) < len(nodes):
        raise ValueError("two of its nodes have the same marking")
    if any(float(node.get("bias", 0)) for node in nodes):
        raise ValueError("one of its nodes has a bias of its own, which is not supported")
    functions = {
        n: _text(node, "activation").removesuffix("(x)")
        for n, node in enumerate(ordered)
        if n > len(INPUTS)
    }
    links = {}
    for n, link in enumerate(root.iter("link")):
        source, target = _identity(link, "source"), _identity(link, "target")
        if source not in number or target not in number:
            raise ValueError(f"link {n} joins a node that does not exist")
        links[n] = (number[source], number[target], float(_text(link, "weight")), True)
    return INPUTS, outputs, functions, links


def _part(element: Element, tag: str) -> Element:
    if (part := element.find(tag)) is None:
        raise ValueError(f"a <{element.tag}> has no <{tag}>")
    return part


def _text(element: Element, tag: str) -> str:
    return (_part(element, tag).text or "").strip()


def _identity(element: Element, tag: str) -> tuple[str | None, str | None]:
    """An id is unique only within its branch."""
    part = _part(element, tag)
    return part.get("branch"), part.get("id")
