import os
import tempfile
import textwrap
from pathlib import Path

import pytest
from typer.testing import CliRunner

import pbverify
from pbverify.cli.commands import app
from pbverify.language.modules import Loader


def pytest_configure(config):
    """The tests start with an empty cache, which their workers share."""
    if not hasattr(config, "workerinput"):
        folder = tempfile.TemporaryDirectory()
        config.add_cleanup(folder.cleanup)
        os.environ["PBVERIFY_CACHE"] = folder.name


@pytest.fixture(scope="session")
def library():
    return pbverify.check()


@pytest.fixture(scope="session")
def loader():
    return Loader()


@pytest.fixture
def check():
    """Without the search for counterexamples, unless that is asked for."""
    return lambda text, search=False: pbverify.check_text(
        textwrap.dedent(text), "test.proof", pbverify.Search(budget=None if search else 0)
    )


@pytest.fixture
def last(check):
    """The last result of a file. In the text, `;` starts a new line."""
    return lambda text, search=False: check(text.replace("; ", "\n"), search).results[-1]


@pytest.fixture
def run(tmp_path, monkeypatch):
    """The command, run in an empty folder."""
    monkeypatch.chdir(tmp_path)
    return lambda *args: CliRunner().invoke(app, list(args), catch_exceptions=False)


def pytest_generate_tests(metafunc):
    """A test that takes `inequality` or `formula` runs on each line of that file in cases/."""
    for argument, file in (("inequality", "inequalities.txt"), ("formula", "bounds.txt")):
        if argument in metafunc.fixturenames:
            lines = (Path(__file__).parent / "cases" / file).read_text(encoding="utf-8").splitlines()[1:]
            metafunc.parametrize(argument, [line.split(" | ") for line in lines], ids=lines)
