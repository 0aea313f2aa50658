"""The commands. Exit status: 0 all is proved or as expected, 1 a finding, 2 bad input or usage."""

from typing import Annotated

import typer

import pbverify

from .output import finish, refusing_bad_input, showing_progress

app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode=None)

Paths = Annotated[
    list[str] | None, typer.Argument(help="Files or folders. By default, the shipped library.", metavar="[PATH]...")
]
AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]


def _print_version(wanted: bool) -> None:
    if wanted:
        typer.echo(f"pbverify {pbverify.__version__}")
        raise typer.Exit


@app.callback()
def _main(
    version: Annotated[bool, typer.Option("--version", callback=_print_version, help="Print the version.")] = False,
) -> None:
    """Check PAC-Bayes derivations, refute false bounds, and compute certified reference values."""


@app.command()
def check(
    paths: Paths = None,
    as_json: AsJson = False,
    verbose: Annotated[bool, typer.Option("--verbose", "-v", help="Show every statement and figure.")] = False,
) -> None:
    """Check the proofs, witnesses and printed figures in .proof files."""
    from ..report import terminal

    with refusing_bad_input(as_json), showing_progress() as progress:
        verification = pbverify.check(*paths or [], progress=progress)
    finish(verification.to_json() if as_json else terminal.summary(verification, verbose), verification.ok)


@app.command()
def derive(
    name: Annotated[str, typer.Argument(help="A result whose proof has a `derive` step.")],
    paths: Paths = None,
    as_json: AsJson = False,
) -> None:
    """Show how SymPy derives the closed form in a result."""
    from ..report import terminal

    with refusing_bad_input(as_json):
        found = pbverify.derive(name, *paths or [])
    finish(found.to_json() if as_json else terminal.derivation(found), found.result.as_expected)


@app.command()
def test(
    paths: Paths = None,
    examples: Annotated[int, typer.Option(min=1, help="Random worlds for each claim.")] = 50,
    seed: Annotated[int, typer.Option(help="The same seed gives the same worlds.")] = 0,
    as_json: AsJson = False,
) -> None:
    """Run every axiom and theorem on random finite worlds. This can find a fault, but proves nothing."""
    from ..report import terminal

    with refusing_bad_input(as_json), showing_progress() as progress:
        trials = pbverify.run_trials(*paths or [], examples=examples, seed=seed, progress=progress)
    finish(trials.to_json() if as_json else terminal.trials(trials), trials.ok)


@app.command()
def report(
    out: Annotated[str, typer.Option("--out", help="The folder to write into.", metavar="DIR")],
    paths: Paths = None,
    as_json: AsJson = False,
) -> None:
    """Check, and write the report: verification.md, verification.json and reference_values.json."""
    from rich.text import Text

    with refusing_bad_input(as_json), showing_progress() as progress:
        verification = pbverify.check(*paths or [], progress=progress)
        files = [str(path) for path in pbverify.write_report(verification, out)]
    lines = [Text(f"wrote {file}") for file in files] + [Text("The report has findings.")] * (not verification.ok)
    finish({"ok": verification.ok, "files": files} if as_json else lines, verification.ok)
