"""Where the output goes, and what happens when it cannot go there."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

AUDIT = ["audit", "t.csv", "--bound", "hoeffding"]
needs_devices = pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs Linux's devices")


@pytest.fixture
def shell(run):
    Path("t.csv").write_text("risk,n,delta,reported\n0.100,1000,0.05,0.139\n")
    return lambda line: subprocess.run(
        ["bash", "-o", "pipefail", "-c", f'"$0" -m pbverify {line}', sys.executable], capture_output=True, text=True
    )


@pytest.mark.parametrize("link", [os.symlink, os.link])
def test_out_writes_through_a_link(run, shell, link):
    Path("real.csv").write_text("old")
    Path("real.csv").chmod(0o600)
    link("real.csv", "link.csv")
    assert run(*AUDIT, "--out", "link.csv").exit_code == 0
    assert os.path.samefile("link.csv", "real.csv") and "consistent" in Path("real.csv").read_text()
    assert Path("real.csv").stat().st_mode & 0o777 == 0o600


def test_out_writes_to_a_pipe(run, shell):
    os.mkfifo("pipe")
    reader = os.open("pipe", os.O_RDONLY | os.O_NONBLOCK)
    assert run(*AUDIT, "--out", "pipe").exit_code == 0
    assert b"consistent" in os.read(reader, 1000) and Path("pipe").is_fifo()
    assert run("prove", "1 < 2", "--save", "pipe").exit_code == 0
    assert os.read(reader, 1000).startswith(b"theorem") and sorted(os.listdir()) == ["pipe", "t.csv"]
    os.close(reader)


@needs_devices
def test_out_can_be_the_standard_output_when_that_is_a_file(shell):
    assert shell(" ".join(AUDIT) + " --out /dev/stdout > both.txt").returncode == 0
    text = Path("both.txt").read_text()
    assert text.startswith('"risk"') and text.endswith("1 consistent.\n")


@needs_devices
@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("value xi n=3 > /dev/full", "No space left"),
        ("value xi n=3 --json > /dev/full", "No space left"),
        ("--help > /dev/full", "No space left"),
        ("value xi n=3 >&-", "closed"),
        ("value kl q=0.1 p=0.2 --digits 90000 | true", "Broken pipe"),
    ],
)
def test_output_that_cannot_be_written_is_an_error(shell, line, cause):
    done = shell(line)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1) and cause in done.stderr


@needs_devices
def test_a_closed_error_stream_changes_no_exit_status(shell):
    assert [shell(line).returncode for line in ("value xi n=0 2>&-", "value xi n=0 2>/dev/full")] == [2, 2]


@pytest.mark.parametrize("words", [["check", "--no-such-flag"], ["audit", "t.csv"], ["no-such-command"]])
def test_a_usage_error_is_json_too(run, words):
    done = run(*words, "--json")
    assert done.exit_code == 2 and json.loads(done.stdout)["error"]["message"] in done.stderr


def test_random_worlds_leave_nothing_in_the_folder(shell):
    Path("t.proof").write_text("use learning\ntheorem t\nfix Q\nR(Q) <= 1\n")
    assert shell("test t.proof --examples 30").returncode == 0
    assert sorted(os.listdir()) == ["t.csv", "t.proof"]
