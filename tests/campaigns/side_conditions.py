"""Removes each side condition of the kernel in turn. The kernel's tests must then fail.

Run as a script, this is the long form. With `--test fuzzer` it says which removals lead the fuzzer to a false theorem.
"""

import argparse
import ast
import importlib.machinery
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).parents[2]
KERNEL = ROOT / "pbverify" / "kernel"
# Calls that are made only to refuse something, or to add a condition.
GUARDS = ("_require", "require_", "smooth.append", "needs.append")


def removals():
    """Each is a file, a description, and the place and manner of the change to its syntax tree."""
    for path in sorted(KERNEL.glob("*.py")):
        tree = ast.parse(path.read_text("utf-8"))
        for index, node in enumerate(ast.walk(tree)):
            for part, change in _changes(node):
                yield path, f"{path.name}:{part.lineno}: {ast.unparse(part)[:90]}", (index, change)


def _changes(node):
    def refuses(statement):
        text = ast.unparse(statement)
        is_about_size = "TooLarge" in text or "OutOfTime" in text
        return (isinstance(statement, ast.Raise) and not is_about_size) or text == "return arb.nan()"

    if isinstance(node, ast.If) and refuses(node.body[0]):
        if isinstance(node.test, ast.BoolOp) and isinstance(node.test.op, ast.Or):
            for place, part in enumerate(node.test.values):
                yield part, lambda twin, place=place: twin.test.values.__setitem__(place, ast.Constant(False))
        else:
            yield node.test, lambda twin: setattr(twin, "test", ast.Constant(False))
    if isinstance(node, ast.Expr) and isinstance(node.value, ast.Call):
        called = ast.unparse(node.value.func)
        if any(guard in called for guard in GUARDS):
            yield node.value, lambda twin: setattr(twin, "value", ast.Constant(None))
    for place, part in enumerate(_listed_needs(node)):
        yield part, lambda twin, place=place: _listed_needs(twin).pop(place)


def _listed_needs(node):
    """The parts of `needs = [...]`, `needs += [...]` (also after `else`) or `return conjunction([...])`."""
    match node:
        case ast.Assign([ast.Name("needs")], ast.List(parts)) | ast.AugAssign(ast.Name("needs"), _, ast.List(parts)):
            return parts
        case ast.AugAssign(ast.Name("needs"), _, ast.IfExp(orelse=ast.List(parts))):
            return parts
        case ast.Return(ast.Call(ast.Name("conjunction"), [ast.List(parts)])):
            return parts
    return []


def run_without(number, test):
    """In this process, which must not have imported the kernel yet."""
    path, _, (index, change) = list(removals())[number]
    tree = ast.parse(path.read_text("utf-8"))
    change(list(ast.walk(tree))[index])
    ast.fix_missing_locations(tree)
    usual = importlib.machinery.SourceFileLoader.get_code

    def get_code(loader, name):
        return compile(tree, path, "exec") if Path(loader.path).samefile(path) else usual(loader, name)

    importlib.machinery.SourceFileLoader.get_code = get_code
    if test == "fuzzer":
        import kernel_fuzz

        try:
            kernel_fuzz.fuzz(0, 4000)
        except kernel_fuzz.FalseTheorem:
            return 1
        return 0
    import pytest

    return pytest.main(["-xq", "-p", "no:cacheprovider", "-p", "no:xdist", str(ROOT / "tests" / "kernel")])


def is_noticed(number, test):
    """Status 1 with nothing on standard error is a failed test or a false theorem, and not a crash."""
    command = [sys.executable, __file__, "--without", str(number), "--test", test]
    done = subprocess.run(command, capture_output=True, text=True, timeout=900)
    return done.returncode == 1 and "Traceback" not in done.stderr


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--without", type=int)
    parser.add_argument("--test", choices=["tests", "fuzzer"], default="tests")
    parser.add_argument("--jobs", type=int, default=2)
    options = parser.parse_args()
    if options.without is not None:
        raise SystemExit(run_without(options.without, options.test))
    names = [name for _, name, _ in removals()]
    with ThreadPoolExecutor(options.jobs) as pool:
        noticed = list(pool.map(lambda number: is_noticed(number, options.test), range(len(names))))
    print(*[f"{'noticed' if seen else 'MISSED '}  {name}" for name, seen in zip(names, noticed, strict=True)], sep="\n")
    print(f"{sum(noticed)} of {len(names)} removals were noticed by the {options.test}")
    raise SystemExit(options.test == "tests" and not all(noticed))


if __name__ == "__main__":
    main()
