"""The API reference: each package's public names, with their signatures and docstrings.

It reads the source and imports none of it, so a signature shows as it was written, and a setting
keeps the comment beside it. A constant's docstring is the string that follows it.
"""

import ast
import re
import textwrap
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from itertools import pairwise
from typing import NamedTuple

from markupsafe import Markup

from autograder.prose.markdown import Prose, highlighted

# Each page's package, and what its names give back or build on, which it does not export itself.
PACKAGES = {
    "course.networks": ["training.Training"],
    "course.agents": ["simulation.Decision", "simulation.Trip", "wrens.Life"],
    "course.evolution": ["neat.search.Generation"],
    "course.culture": ["results.Band"],
    "course.game": [],
    "course.files": [],
    "course.views.live": ["widget.LiveWidget", "playground.Playground", "breeder.Breeder"],
    "autograder.checks": ["function.FunctionExercise"],
}
EXAMPLE = re.compile(r"^>>> .*(\n.+)*", re.MULTILINE)


class Entry(NamedTuple):
    name: str
    code: str
    doc: str
    methods: tuple[Entry, ...] = ()
    bases: tuple[str, ...] = ()


class Module:
    def __init__(self, name: str) -> None:
        top, *parts = name.split(".")
        file = files(top).joinpath(*parts, "__init__.py")
        if not file.is_file():
            file = files(top).joinpath(*parts[:-1], f"{parts[-1]}.py")
        text = file.read_text(encoding="utf-8")
        self.name, self.lines, self.tree = name, text.splitlines(), ast.parse(text)
        self.doc = ast.get_docstring(self.tree) or ""

    def exports(self) -> Iterator[tuple[str, str]]:
        """Each name in `__all__`, after the module that it comes from."""
        public = ast.literal_eval(self.entry("__all__").code.partition("=")[2].strip())
        for node in ast.walk(self.tree):  # some are under `if TYPE_CHECKING`
            if isinstance(node, ast.ImportFrom):
                yield from ((str(node.module), a.name) for a in node.names if a.name in public)

    def entry(self, name: str) -> Entry:
        for node, following in pairwise([*self.tree.body, None]):
            match node:
                case ast.FunctionDef() if node.name == name:
                    return Entry(name, _signature(name, node), ast.get_docstring(node) or "")
                case ast.ClassDef() if node.name == name:
                    return self._class(node)
                case ast.Assign() | ast.AnnAssign() if _assigned(node) == name:
                    code = "\n".join(self.lines[node.lineno - 1 : node.end_lineno])
                    return Entry(name, code, _string(following))
        raise LookupError(f"{self.name} does not define {name}")

    def _class(self, node: ast.ClassDef) -> Entry:
        """A method with no docstring is left out: a base class describes it, or it is internal."""
        bases = tuple(map(ast.unparse, node.bases))
        code = [f"class {node.name}" + (f"({', '.join(bases)})" if bases else "")]
        fields, methods = [], []
        for before, member in pairwise(node.body):
            match member:
                case ast.Assign() | ast.AnnAssign() if not _assigned(member).startswith("_"):
                    if "traitlets" not in ast.unparse(member):  # a widget's line to its browser
                        fields += self.lines[before.end_lineno : member.end_lineno]
                case ast.FunctionDef("__init__"):
                    code.append(_signature(node.name, member).removesuffix(" -> None"))
                case ast.FunctionDef(name) if name == "__call__" or not name.startswith("_"):
                    if doc := ast.get_docstring(member):
                        title = f"{node.name}.{name}"
                        methods.append(Entry(title, _signature(title, member), doc))
        if fields:
            code.insert(1, "\n".join(fields).strip("\n"))
        return Entry(node.name, "\n".join(code), ast.get_docstring(node) or "", (*methods,), bases)


class Page:
    """One package, with its names under the modules that define them."""

    def __init__(self, package: str) -> None:
        top = Module(package)
        self.package, self.doc, self.summary = package, top.doc, top.doc.partition("\n")[0]
        exported = list(top.exports())
        others = [f"{package}.{path}".rsplit(".", 1) for path in PACKAGES[package]]
        self.imported_from = {name: package for _, name in exported}
        self.imported_from |= {name: module for module, name in others}
        names = defaultdict(list)
        for module, name in [*exported, *others]:
            names[module].append(name)
        modules = map(Module, sorted(names))
        self.sections = {m: [m.entry(name) for name in names[m.name]] for m in modules}


@cache
def pages() -> list[Page]:
    return [Page(package) for package in PACKAGES]


@cache
def code_html(code: str) -> Markup:
    return Markup(highlighted(code, "python"))


@cache
def doc_html(doc: str) -> Markup:
    """A docstring is Markdown, in which an example runs from `>>>` to the next empty line."""
    return Markup(Prose().render(EXAMPLE.sub(r"```pycon\n\g<0>\n```", doc)))


def _signature(title: str, function: ast.FunctionDef) -> str:
    returns = ast.unparse(function.returns) if function.returns else ""
    if any(ast.unparse(d).endswith("property") for d in function.decorator_list):
        return f"{title}: {returns}"
    arguments = re.sub(r"^(self|cls)\b(, /)?(, )?", "", ast.unparse(function.args))
    return f"{title}({arguments.replace('=', ' = ')})" + (returns and f" -> {returns}")


def _assigned(node: ast.Assign | ast.AnnAssign) -> str:
    return ast.unparse(node.targets[0] if isinstance(node, ast.Assign) else node.target)


def _string(node: ast.stmt | None) -> str:
    match node:
        case ast.Expr(ast.Constant(str(text))):
            return textwrap.dedent(text).strip()
    return ""
