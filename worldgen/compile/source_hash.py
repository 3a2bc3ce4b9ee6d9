"""The stamp of a kernel: a hash of all the source code that can end up in its machine code.

Numba watches only a kernel's own file, so it would miss an edit to a callee or a constant.
"""

import ast
import hashlib
import time
from collections.abc import Callable, Iterator
from functools import cache
from importlib.util import decode_source, resolve_name
from pathlib import Path
from typing import Any, NamedTuple

import numba
import numpy as np

from worldgen.imported_at import IMPORTED_AT

_OUR_ROOT = Path(__file__).parents[2]
_OUR_PACKAGES = ("game", "worldgen")

OTHER_FILES: dict[Callable[..., Any], tuple[Path, ...]] = {}  # that a kernel depends on


class Source(NamedTuple):
    """A module's file, and the package in which its relative imports start."""

    file: Path
    package: str

    @property
    def root(self) -> Path:
        """The folder from which it was imported."""
        return self.file.parents[len(self.package.split(".")) if self.package else 0]


def stamp_of(function: Callable[..., Any]) -> str | None:
    """The stamp, or None if the files may not hold the code that this process has loaded."""
    package = function.__globals__.get("__package__") or ""
    source = Source(Path(function.__code__.co_filename), package)
    try:
        sources = [*_with_imports(source)]
        for file in OTHER_FILES.get(function, ()):
            other = Source(file, ".".join(file.parent.relative_to(source.root).parts))
            sources += _with_imports(other) if file.suffix == ".py" else [other]
        sources = list(dict.fromkeys(sources))
        if any(IMPORTED_AT < each.file.stat().st_mtime <= time.time() for each in sources):
            return None
    except (OSError, SyntaxError, ImportError, IndexError):
        return None
    texts = [numba.__version__, np.__version__, *(_text(each.file) for each in sources)]
    return hashlib.sha256("\0".join(texts).encode()).hexdigest()[:16]


@cache
def _with_imports(source: Source) -> list[Source]:
    """A module, and every module that it imports, however remotely. Libraries are left out."""
    sources, seen = [source], {source}
    for each in sources:
        new = [found for found in _imports(each) if found not in seen]
        sources += new
        seen.update(new)
    return sources


@cache
def _imports(source: Source) -> list[Source]:
    names = dict.fromkeys(_imported_names(_parse_imports(_text(source.file)), source.package))
    root, own_package = source.root, source.package.partition(".")[0]
    found = []
    for name in names:
        package = name.partition(".")[0]
        if package in _OUR_PACKAGES:
            found.append(_find(name, _OUR_ROOT))
        elif package == own_package or root.name not in ("site-packages", "dist-packages"):
            found.append(_find(name, root))
    return [each for each in found if each]


def _parse_imports(text: str) -> ast.Module:
    """Parse as far as the blank line after the last import. Whole files would slow every launch."""
    end = text.find("\n\n", max(text.rfind("import"), 0))
    try:
        return ast.parse(text[:end] if end >= 0 else text)
    except SyntaxError:
        return ast.parse(text)


def _imported_names(tree: ast.Module, package: str) -> Iterator[str]:
    """The full name of everything imported that might be a module."""
    for node in ast.walk(tree):
        if isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            yield module
            yield from (f"{module}.{alias.name}" for alias in node.names)
        elif isinstance(node, ast.Import):
            for alias in node.names:
                parts = alias.name.split(".")  # `import a.b` puts `a` within reach too.
                yield from (".".join(parts[: end + 1]) for end in range(len(parts)))


@cache
def _find(name: str, root: Path) -> Source | None:
    package, _, last = name.rpartition(".")
    folder = root.joinpath(*package.split("."))
    if last in _listing(folder) and (folder / last / "__init__.py").is_file():
        return Source(folder / last / "__init__.py", name)
    return Source(folder / f"{last}.py", package) if f"{last}.py" in _listing(folder) else None


@cache
def _listing(folder: Path) -> set[str]:
    """The names in a folder. Unlike `exists`, this tells letter cases apart on every system."""
    return {path.name for path in folder.iterdir()} if folder.is_dir() else set()


@cache
def _text(file: Path) -> str:
    return decode_source(file.read_bytes())
