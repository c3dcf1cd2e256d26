"""Imports run one way, so that the NumPy check stays independent of the derivation."""

import ast
import subprocess
import sys
from pathlib import Path

import pytest

PACKAGE = Path(__file__).parents[1] / "lsq_helpers"
MAY_USE = {
    "language": set(),
    "algebra": {"language"},
    "fitting": {"language"},
    "data": {"language"},
    "latex": {"language", "algebra"},
    "exercises": {"language", "algebra", "latex"},
    "figures": {"language", "fitting"},
}


def imports(folder):
    for path in folder.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                yield from (alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                assert not node.level, f"{path} has a relative import"
                yield from (f"{node.module}.{alias.name}" for alias in node.names)


def test_every_package_has_a_rule():
    assert {path.parent.name for path in PACKAGE.glob("*/__init__.py")} == {*MAY_USE, "publishing"}


@pytest.mark.parametrize("package", MAY_USE)
def test_a_package_uses_only_those_below_it(package):
    names = [name.split(".") for name in imports(PACKAGE / package)]
    assert {name[1] for name in names if name[0] == "lsq_helpers"} <= MAY_USE[package] | {package}


def test_checking_loads_no_heavy_library():
    modules = [
        ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts).removesuffix(".__init__")
        for package in ("algebra", "latex", "exercises")
        for path in (PACKAGE / package).rglob("*.py")
    ]
    code = f"import sys, {', '.join(modules)}; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, check=True).stdout
    assert not {b"matplotlib", b"scipy", b"pandas"} & set(loaded.split())
