"""The `pbverify` command: parse the arguments, call the library, print."""

from .commands import app


def main() -> None:
    app(prog_name="pbverify")
