import textwrap

import pytest
from typer.testing import CliRunner

import pbverify
from pbverify.cli.commands import app
from pbverify.language.modules import Loader


@pytest.fixture(scope="session")
def library():
    return pbverify.check()


@pytest.fixture(scope="session")
def loader():
    return Loader()


@pytest.fixture
def check():
    return lambda text: pbverify.check_text(textwrap.dedent(text), "test.proof")


@pytest.fixture
def last(check):
    """The last result of a file. In the text, `;` starts a new line."""
    return lambda text: check(text.replace("; ", "\n")).results[-1]


@pytest.fixture
def run(tmp_path, monkeypatch):
    """The command, run in an empty folder."""
    monkeypatch.chdir(tmp_path)
    return lambda *args: CliRunner().invoke(app, list(args), catch_exceptions=False)
