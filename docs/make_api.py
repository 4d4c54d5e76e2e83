"""Write the API reference in docs/api from the docstrings. Run it as ``python docs/make_api.py``."""

import ast
import dataclasses
import inspect
import re
import textwrap
from collections.abc import Iterator
from functools import cache, cached_property
from importlib import import_module
from pathlib import Path
from typing import Any

import lithozone
from lithozone.learning.estimator import Estimator

FOLDER = Path(__file__).with_name("api")
SOURCE = Path(lithozone.__file__).parent
LINE_LENGTH = 100  # a longer signature is given a line for each parameter
GENERATED = "<!-- Written by docs/make_api.py. Change the docstrings, and run it again. -->"
INTRODUCTION = """\
With `import lithozone as lz`, every name is reached as its heading spells it. Those of `lithozone.model` are imported
from there. New users should start with [the tutorial](../tutorial.md); [conventions](../conventions.md) explains the
depths, units and settings that all of these share."""
SECTION_HEADING = re.compile(r"^(\w[\w ]*)\n-{3,}\n", re.MULTILINE)


@dataclasses.dataclass(frozen=True)
class PublicName:
    """A name that a package's ``__init__.pyi`` lists, and the module that it is imported from."""

    package: str
    name: str
    module: str

    @property
    def value(self) -> Any:
        return getattr(import_module(self.module), self.name)

    @property
    def title(self) -> str:
        prefix = self.package if self.package == "lithozone.model" else self.package.replace("lithozone", "lz")
        return f"{prefix}.{self.name}"

    @property
    def link(self) -> str:
        return f"[`{self.title}`]({page_name(self.package)}#{self.title.replace('.', '').lower()})"


def page_name(package: str) -> str:
    return "README.md" if package == "lithozone" else f"{package.removeprefix('lithozone.')}.md"


@cache
def public_names() -> dict[str, list[PublicName]]:
    """Return each package's public names in alphabetical order, with the top package first."""
    packages = {"lithozone": SOURCE / "__init__.pyi"}
    packages |= {f"lithozone.{stub.parent.name}": stub for stub in sorted(SOURCE.glob("*/__init__.pyi"))}
    listed = {}
    for package, stub in packages.items():
        imports = [line for line in ast.parse(stub.read_text("utf-8")).body if isinstance(line, ast.ImportFrom)]
        names = [
            PublicName(package, alias.name, f"{package}.{line.module}")
            for line in imports
            if line.module  # the others import a subpackage
            for alias in line.names
        ]
        listed[package] = sorted(names, key=lambda public: (public.name.lower(), public.name))
    return listed


def described_at(value: Any) -> PublicName | None:
    """Return the first public name of a class or function, which is where it is described."""
    return next((public for names in public_names().values() for public in names if public.value is value), None)


def markdown(docstring: str) -> str:
    """Turn a docstring in NumPy's style into Markdown."""
    text = re.sub(r":\w+:`", "`", inspect.cleandoc(docstring)).replace("``", "`").replace("::\n", ":\n")
    opening, *sections = SECTION_HEADING.split(text)
    parts = [opening.strip()]
    for heading, body in zip(sections[::2], sections[1::2], strict=True):
        rows = [f"| {heading} | |", "|---|---|"]
        for entry in re.split(r"\n(?=\S)", body.strip()):
            names, _, meaning = entry.partition("\n")
            quoted = ", ".join(f"`{name}`" for name in names.split(", "))
            cell = " ".join(meaning.split()).replace("|", r"\|")
            rows.append(f"| {quoted} | {cell} |")
        parts.append("\n".join(rows))
    return "\n\n".join(parts)


def signature(name: str, parameters: list[str], returns: str = "") -> str:
    line = f"{name}({', '.join(parameters)}){returns}"
    if len(line) > LINE_LENGTH:
        line = "\n".join([f"{name}(", *(f"    {parameter}," for parameter in parameters), f"){returns}"])
    return f"```text\n{line}\n```"


def function_signature(name: str, function: Any) -> str:
    """Return a function's signature as its source spells it, which does not vary with Python's version."""
    definition: Any = ast.parse(textwrap.dedent(inspect.getsource(function))).body[0]
    arguments = definition.args

    def spelled(argument: ast.arg, default: ast.expr | None = None) -> str:
        annotation = f": {_type(argument.annotation)}" if argument.annotation else ""
        return argument.arg + annotation + (f" = {ast.unparse(default)}" if default else "")

    defaults = [None] * (len(arguments.args) - len(arguments.defaults)) + arguments.defaults
    pairs = zip(arguments.args, defaults, strict=True)
    parameters = [spelled(argument, default) for argument, default in pairs if argument.arg not in ("self", "cls")]
    if arguments.vararg or arguments.kwonlyargs:
        parameters.append("*" + (spelled(arguments.vararg) if arguments.vararg else ""))
    parameters += map(spelled, arguments.kwonlyargs, arguments.kw_defaults)
    if arguments.kwarg:
        parameters.append("**" + spelled(arguments.kwarg))
    return signature(name, parameters, f" -> {_type(definition.returns)}" if definition.returns else "")


def _type(annotation: ast.expr) -> str:
    """Spell an annotation, without the quotes of a forward reference."""
    spelled = ast.unparse(annotation)
    return spelled if "Literal" in spelled else spelled.replace("'", "")


def class_signature(kind: type) -> str:
    if not dataclasses.is_dataclass(kind):
        return function_signature(kind.__name__, vars(kind)["__init__"]) if "__init__" in vars(kind) else ""
    parameters: list[str] = []
    for field in sorted(dataclasses.fields(kind), key=lambda field: bool(field.kw_only)):
        if not field.init or field.name.startswith("_"):
            continue
        if field.kw_only and "*" not in parameters:
            parameters.append("*")
        if field.default is not dataclasses.MISSING:
            parameters.append(f"{field.name}={field.default!r}")
        else:
            parameters.append(field.name if field.default_factory is dataclasses.MISSING else f"{field.name}=...")
    return signature(kind.__name__, parameters)


def shared_settings(kind: type) -> Iterator[str]:
    """Describe the parameters that a class has from a parent with no entry of its own."""
    for parent in kind.__bases__:
        if not described_at(parent) and "Parameters\n" in (parent.__doc__ or ""):
            yield markdown(parent.__doc__ or "")


def members(kind: type) -> Iterator[str]:
    """Describe a class's properties and methods, but for those that a base class with its own entry describes."""
    base = next((parent for parent in kind.__mro__[1:] if parent is Estimator or described_at(parent)), None)
    if base and not issubclass(base, Exception):
        public = described_at(base)
        yield f"It also has the methods of {public.link if public else '[every estimator](README.md#estimator)'}."
    own: dict[str, Any] = {}
    for parent in reversed(kind.__mro__):
        if parent.__module__.startswith("lithozone") and not (base and issubclass(base, parent)):
            own |= {name: member for name, member in vars(parent).items() if not name.startswith("_")}
    for name, member in sorted(own.items()):
        if isinstance(member, property | cached_property):
            if member.__doc__:
                yield f"**`.{name}`** {markdown(member.__doc__)}"
        elif inspect.isfunction(function := getattr(member, "__func__", member)):
            owner = "" if member is function else kind.__name__
            yield function_signature(f"{owner}.{name}", function)
            yield markdown(inspect.getdoc(getattr(kind, name)) or "")


def constant_comment(public: PublicName) -> str:
    """Return the ``#:`` comment above a constant, or else the comment beside it."""
    source = inspect.getsource(import_module(public.module))
    found = re.search(rf"^((?:#: .*\n)*){public.name}\b[^#\n]*(?:# (.*))?", source, re.MULTILINE)
    if not found:
        return ""
    comment = found[1].replace("#: ", "") or found[2] or ""
    return f"{comment[0].upper()}{comment[1:].strip().removesuffix('.')}." if comment else ""


def description(public: PublicName) -> str:
    """Return a name's own docstring or comment; empty if it has none."""
    value = public.value
    if not is_definition(value):
        return constant_comment(public)
    docstring = value.__doc__ or ""
    return "" if docstring.startswith(f"{public.name}(") else docstring  # a dataclass makes one up


def is_definition(value: Any) -> bool:
    return (inspect.isclass(value) or inspect.isfunction(value)) and value.__module__.startswith("lithozone")


def entry(public: PublicName) -> Iterator[str]:
    value = public.value
    if not is_definition(value):
        yield markdown(description(public))
    elif (first := described_at(value)) and first != public:
        yield f"The same as {first.link}."
    elif inspect.isclass(value):
        yield class_signature(value)
        yield markdown(description(public))
        yield from shared_settings(value)
        yield from members(value)
    else:
        yield function_signature(public.name, value)
        yield markdown(description(public))


def page(package: str) -> str:
    names = public_names()[package]
    if package == "lithozone":
        rows = [f"| [`{other}`]({page_name(other)}) | {_summary(other)} |" for other in list(public_names())[1:]]
        parts = ["# API reference", INTRODUCTION, "\n".join(["| Package | |", "|---|---|", *rows])]
    else:
        parts = [f"# `{package}`", f"{_summary(package)} Part of the [API reference](README.md)."]
    for public in names:
        parts += [f"## `{public.title}`", *entry(public)]
    if package == "lithozone":
        parts += ["## Estimator", markdown(Estimator.__doc__ or ""), *members(Estimator)]
    return "\n\n".join([GENERATED, *filter(None, parts)]) + "\n"


def _summary(package: str) -> str:
    return " ".join(markdown(import_module(package).__doc__ or "").split())


def pages() -> dict[str, str]:
    """Return the text of each page, by its file's name."""
    return {page_name(package): page(package) for package in public_names()}


if __name__ == "__main__":
    FOLDER.mkdir(exist_ok=True)
    for name, text in pages().items():
        (FOLDER / name).write_text(text, encoding="utf-8", newline="\n")
