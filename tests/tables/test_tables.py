"""The smallest input of each kind that was once misread or refused, and the other forms that a table can take."""

import csv
import gzip
import io
import json
import subprocess
import sys
from fractions import Fraction
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest

import pbverify
from pbverify.certificates.samples import Layout, read_sample
from pbverify.tables import bulk, files, sheets
from pbverify.tables.rows import Reading

TREE, NET = [1, 1, 0, 1, 1, 0, 1, 0], [0, 0, 0, 1, 0, 0, 0, 0]
FRAME = pd.DataFrame({"tree": TREE, "net": NET})
VOTES = pd.DataFrame({"id": [7, 3, 9, 5], "y": list("abab"), "tree": list("abba"), "net": list("abaa")})


@pytest.fixture
def file(tmp_path):
    def write(content, name="t.csv"):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    return write


def read_as(found):
    return found.n, list(found.names), round(float(found.empirical_risk), 9)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("pruned 50%,top 5 %\n1,0\n1,1\n", (2, ["pruned 50%", "top 5 %"], 0.75)),
        ("error (%),other [%],plain\n1,0,1\n50,0,0\n", (2, ["error (%)", "other [%]", "plain"], 0.251666667)),
        ("error %\n1\n50\n", (2, ["error %"], 0.255)),
        ("error (%)\n50%\n25\n", (2, ["error (%)"], 0.375)),
        ("# losses\n0.5 0.1\n0.7 0.3\n", (2, ["0", "1"], 0.4)),
        ("# error (%)\n0.5 0.1\n0.7 0.3\n# the end\n", (2, ["0", "1"], 0.4)),
        ("# run 7\n# tree net\n0 1\n0.7 0.3\n", (2, ["tree", "net"], 0.5)),
        ("# tree net\n0.5,0.1\n0.7,0.3\n", (2, ["tree", "net"], 0.4)),
        (",a\nx.png,0.5\ny.png,0.3\nmean,0.4\nstd,0.14\ncount,2\n", (2, ["a"], 0.4)),
        ("0\n1.0\n0.0\n", (2, ["0"], 0.5)),
        ("loss\n0\n1\n", (2, ["loss"], 0.5)),
        (",0.1,0.01\n0,1,0\n1,1,1\n2,0,0\n", (3, ["0.1", "0.01"], 0.5)),
        ("sample_id,tree\n0,1\n1,0\n", (2, ["tree"], 0.5)),
        ("tree,image_id\n1,17\n0,4\n", (2, ["tree"], 0.5)),
        ("0,0\n1,0\n2,0\n3,1\n", (4, ["1"], 0.25)),
        ("picture,tree\nx.png,1\ny.png,0\n", (2, ["tree"], 0.5)),
        ("image,text\n1,0\n0,0\n", (2, ["image", "text"], 0.25)),
        ('"x"\n"1" 0.25\n"2" 0.75\n', (2, ["x"], 0.5)),
        ("error (%)\n12,5\n37,5\n", (2, ["error (%)"], 0.25)),
        (",loss,loss\nmodel,a,b\nexample,,\nx,1,0\ny,1,1\n", (2, ["a", "b"], 0.75)),
        (FRAME.rename_axis("example").to_latex(longtable=True), (8, ["tree", "net"], 0.375)),
        ("loss\n0,25\n1\n", (2, ["loss"], 0.625)),
        ("Exported,2026\n\ntrees,\na,b\n1,0\n", (1, ["a", "b"], 0.5)),
        ("```csv\nsep=;\na;b;\n0,5;1;\n;;\n```\n", (1, ["a", "b"], 0.75)),
        ("| a | b |\n|---|--:|\n| 1 | **0** |\n", (1, ["a", "b"], 0.5)),
    ],
)
def test_losses_are_read_as_they_were_meant(file, text, expected):
    assert read_as(pbverify.certify(file(text))) == expected


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("pruned 50%\n30\n1\n", {}, r"the loss 30 is not in \[0, 1\].*`\(%\)`"),
        ("g,id,m\n0,s0,1\n1,s1,1\n", {}, r"column 1 \(`g`\) stands to the left of an index"),
        ("fold,m\n0,1\n1,1\n", {}, "`fold` looks like no hypothesis"),
        ("a,b,c\n1,0,1\n", {"regions": [[1, 0, 1]]}, "looks like a mask"),
        ("u,v\ny,a\nv,u\n", {"label": "y"}, "row 2: .*stand above it"),
        ("keep%\n1\n0\n", {}, "could be a unit or not"),
        ('y,a\ncat,cat\ncat,"cat\ndog,cat\n', {"label": "y"}, "row 3: a quotation mark is left open"),
        ('y,a\ncat,"cat\ndog,dog"\ncat,cat\n', {"label": "y"}, "row 2, column 2 .*several lines"),
        ("0\n1\n1\n", {}, "row 1: .*--header"),
        ("loss\n#DIV/0!\n1\n", {}, "row 2, .*not a number"),
        ("0,1\n1,1\n", {}, "row 1: .*--header"),
        ("0.1,0.01\n1,0\n0,0\n1,1\n", {}, "row 1: .*--header"),
        ("0,1,2\n2,2,2\n0,1,1\n", {"label": "0"}, "row 1: .*--header"),
        ("loss\n1,0\n0,0\n", {}, "decimal mark; give --delimiter"),
        ("a,b\n1,0\n0,0\n1,1\n0,0\n0.5,0.25\n", {}, "row 6: it holds the means"),
        (",a\nx,1\ntotal,1\ny,0\n", {}, "row 3, column 1: `total` stands among the examples"),
        ("y,a\nu,u\nv,v\nTotal,2\n", {"label": "y"}, "row 4, .*summary row"),
        ("y,a\n(class),(class)\nu,u\nv,v\n", {"label": "y"}, "row 2, .*units"),
        ("y,a,b\nu,u,u\ny,a,b\nv,v,v\n", {"label": "y"}, "row 3: it repeats the header"),
        ("y,a\n0,0\nNA,NA\n1,1\n", {"label": "y"}, "row 3, .*missing value"),
        ("id,a\n0.3,1\n0.2,0\n0.6,0\n", {}, "headed like an index"),
        ("a\n0.5\n1.00000000000000000001\n", {}, "row 3, .*not in"),
        ("a\n0.5\n-1e-400\n", {}, "row 3, .*not in"),
        (b"a\n1\ncaf\xe9\n", {}, "row 3: the byte 0xe9 is not UTF-8.*--encoding"),
        ("a\n1\n".encode("utf-16-le"), {}, "NUL.*--encoding"),
        ("a\n1\n", {"encoding": "klingon"}, "not an encoding"),
        (gzip.compress(b"a\n" + b"1\n0\n" * 999, mtime=0)[:-12], {}, "cut short"),
        (b"PK\x03\x04 and no more", {}, "damaged"),
    ],
)
def test_what_has_two_readings_or_none_is_refused(file, text, options, message):
    with pytest.raises(pbverify.InputError, match=message):
        pbverify.certify(file(text), **options)


def test_the_way_out_that_a_refusal_names_works(file):
    assert pbverify.certify(file("0\n1\n1\n"), header=True).errors == (2,)
    assert pbverify.certify(file("0\n1\n1\n"), header=False).n == 3
    assert [pbverify.certify(file("loss\n1,0\n0,0\n"), delimiter=mark).errors for mark in ";,"] == [(1,), (1, 0)]
    assert pbverify.certify(file("café\n1\n".encode("cp1252")), encoding="cp1252").names == ("café",)


def test_the_bound_covers_the_rounding_of_the_parse(file):
    """Each of these is above its nearest float, and two would round to a count."""
    texts = ["0.1000000000000000124", "1e-400", "0.99999999999999999999"]
    for text in texts:
        found = pbverify.certify(file(f"a\n{text}\n"))
        assert found.errors is None and Fraction(found.empirical_risk) >= Fraction(text)


def test_a_fault_beyond_the_first_rows_is_found(file):
    rows = ["0.5,0.25"] * 5000
    with pytest.raises(pbverify.InputError, match=r"row 5002, column 2 \(`b`\): '0.2.5' is not a number"):
        pbverify.certify(file("\n".join(["a,b", *rows, "0,0.2.5", *rows])))


@pytest.mark.parametrize("options", [{}, {"sep": ";", "decimal": ","}, {"sep": " "}, {"quoting": csv.QUOTE_ALL}])
@pytest.mark.parametrize(
    ("odd", "message"),
    [
        ("", None),
        ("\n", None),
        ("# a remark\n", None),
        ("mean,0.5,1,True,5\n", "among the examples"),
        ("x,0,0,True,101\n", "not in"),
    ],
)
def test_blocks_are_read_as_their_rows_would_be(file, monkeypatch, options, odd, message):
    real = np.random.default_rng(0).random((6000, 2))
    frame = pd.DataFrame({"a": real[:, 0], "b": real[:, 1].round(1), "c": real[:, 0] < 0.3, "d (%)": 100 * real[:, 1]})
    frame = frame.set_axis([f"img{row}" for row in range(6000)])
    lines = pd.concat([frame, frame[:1].set_axis(["std"])]).to_csv(**options).splitlines(keepends=True)
    path = file("".join([*lines[:4000], odd.replace(",", options.get("sep", ",")), *lines[4000:]]))
    taken = []
    monkeypatch.setattr(files, "_BLOCK", 20_000)
    monkeypatch.setattr(sheets, "_LEAST_BLOCK", 0)
    monkeypatch.setattr(bulk.Block, "floats", lambda *args, floats=bulk.Block.floats: taken.append(1) or floats(*args))
    if message:
        with pytest.raises(pbverify.InputError, match=f"row 4001, .*{message}"):
            pbverify.certify(path)
    else:
        sample = read_sample(path, Layout(), Reading())
        assert np.array_equal(sample.matrix, frame.to_numpy(float) / [1, 1, 1, 100])
        assert sample.blame("", 5999, 0).line == 6001 + bool(odd)
    assert taken


def test_a_block_keeps_near_misses_apart_from_0_and_1(file):
    assert pbverify.certify(file("a\n" + "0\n1.0\n" * 60_000)).errors == (60_000,)
    assert pbverify.certify(file("a\n" + "0\n1.0\n" * 60_000 + "1e-400\n")).errors is None


def test_a_block_is_as_strict_about_quotation_marks_as_a_row(file):
    with pytest.raises(pbverify.InputError, match=r"row 60002: .*text follows one that closes a cell"):
        pbverify.certify(file("a\n" + '"0.25"\n' * 60_000 + '"0.5"1\n'))


def test_text_is_limited_after_it_is_unpacked(file, monkeypatch):
    monkeypatch.setattr(files, "MAX_BYTES", 1000)
    with pytest.raises(pbverify.InputError, match="the limit is 1,000 characters"):
        pbverify.certify(file(gzip.compress(b"1\n" * 600)))


@pytest.mark.parametrize(
    ("text", "note"),
    [
        ("a,b,All\n1,0,0.5\n0,0,0\n1,1,1\n", "`All` is counted as a hypothesis"),
        ("g,g\n0,1\n1,1\n", "some names repeat"),
    ],
)
def test_what_may_be_a_margin_or_a_second_header_gets_a_note(file, text, note):
    assert note in pbverify.certify(file(text)).notes[0]


def test_a_class_may_be_named_na(file):
    found = pbverify.certify(file("y,a\nNA,NA\nEU,NA\nEU,EU\n"), label="y")
    assert found.errors == (1,) and "`NA` is read as the name of a class" in found.notes[0]


def test_a_column_of_free_text_can_be_ignored(file):
    found = pbverify.certify(file('text,a\n"one\n# two, ""three""",1\nall,1\nlast,0\n'), ignore="text")
    assert (found.n, found.errors) == (3, (2,))


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_standard_input(pack):
    command = [sys.executable, "-m", "pbverify", "certify", "-", "--json"]
    done = subprocess.run(command, input=pack(FRAME.to_csv().encode()), capture_output=True)
    assert json.loads(done.stdout)["errors"] == [5, 1]


def test_progress_is_reported(file):
    seen = []
    pbverify.certify(path := file("0.123456789\n" * 1_200_000), progress=lambda *state: seen.append(state))
    assert 0 < seen[0][0] < seen[1][0] <= seen[1][1] == path.stat().st_size


def test_a_workbook(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Read me first"])
    sheet = book.create_sheet("losses")
    for row in (["error (%)", "net"], [0.5, True], [0.25, 0], ["=AVERAGE(A2:A3)"]):
        sheet.append(row)
    sheet["A2"].number_format = sheet["A3"].number_format = "0.0%"
    book.save(path := tmp_path / "t.xlsx")
    assert read_as(pbverify.certify(path)) == (2, ["error (%)", "net"], 0.4375)
    book.create_sheet("more").append([1, 1])
    book.save(path)
    with pytest.raises(pbverify.InputError, match="Sheet, losses, more; choose one with --sheet"):
        pbverify.certify(path)
    assert pbverify.certify(path, sheet="More").errors == (1, 1)


def test_a_row_for_each_hypothesis(file):
    wide = file(FRAME.T.to_csv())
    assert "--transpose" in pbverify.certify(wide).notes[-1]
    for source in (wide, FRAME.T):
        assert read_as(pbverify.certify(source, transpose=True)) == (8, ["tree", "net"], 0.375)
    assert pbverify.certify(FRAME.to_numpy().T, transpose=True).errors == (5, 1)
    with pytest.raises(pbverify.InputError, match="row 2, column 3: the loss 7"):
        pbverify.certify(file("a,1,0,1\nb,0,7,1\n"), transpose=True)


@pytest.mark.parametrize(
    "source",
    [
        FRAME,
        FRAME.astype(bool),
        FRAME.astype("Int64"),
        FRAME.astype("boolean"),
        FRAME.astype(str),
        FRAME.astype("category"),
        FRAME.reset_index(),
        pd.concat([FRAME, FRAME.describe()]),
        FRAME.to_dict(),
        FRAME.to_dict("list"),
        FRAME.to_dict("records"),
        FRAME.to_records(index=False),
        io.StringIO(FRAME.to_csv()),
    ],
)
def test_data_in_memory_keeps_its_names(source):
    found = pbverify.certify(source)
    assert (found.names, found.errors) == (("tree", "net"), (5, 1))


def test_labels_in_memory(file):
    predictions = VOTES[["tree", "net"]]
    for source, options in [
        (VOTES, {"label": "y"}),
        (VOTES.astype("string"), {"label": "y", "ignore": ["id"]}),
        (VOTES.drop(columns="id") == "a", {"label": "y"}),
        (VOTES, {"label": VOTES["y"]}),
        (VOTES, {"label": list(VOTES["y"])}),
        (predictions, {"label": VOTES["y"].set_axis(VOTES["id"])}),
        (file(predictions.to_csv(index=False)), {"label": VOTES["y"]}),
        (VOTES.to_numpy(), {"label": 1, "ignore": [0]}),
    ]:
        assert pbverify.certify(source, **options).errors == (2, 1)


@pytest.mark.parametrize(
    ("source", "options", "message"),
    [
        (FRAME.astype("Int64").shift(), {}, r"row 1, column 1 \(`tree`\): .*missing"),
        (FRAME.astype("boolean").shift(), {}, r"row 1, column 1 \(`tree`\): the cell is empty"),
        (VOTES.drop(columns="id").shift(), {"label": "y"}, "the cell is empty"),
        (VOTES[["tree"]], {"label": VOTES["y"].sort_values()}, "in another order"),
        ({"a": FRAME["tree"], "b": FRAME["net"].sort_values()}, {}, "in another order"),
        (FRAME.T, {"label": FRAME["net"][::-1], "transpose": True}, "in another order"),
        ({"a": [0, 1], "b": [1]}, {}, "`a` has 2 rows, and `b` has 1"),
        (np.ma.masked_equal([0, 1], 0), {}, "masked"),
    ],
)
def test_what_is_wrong_in_memory(source, options, message):
    with pytest.raises(pbverify.InputError, match=message):
        pbverify.certify(source, **options)


MASSES = pd.Series({"net": 0.25, "tree": 0.75})


@pytest.mark.parametrize(
    "masses",
    [
        MASSES,
        dict(MASSES),
        MASSES.to_frame(),
        MASSES.to_frame().T,
        MASSES.reset_index(),
        pd.Series([0.75, 0.25]).sort_values(),
        MASSES.to_csv(),
        MASSES.to_csv(header=False),
        MASSES.to_frame().T.to_csv(),
        MASSES.to_frame().T.to_csv(index=False),
        MASSES.reset_index().to_csv(),
        pd.Series([0.75, 0.25]).to_csv(index=False),
        pd.DataFrame([[0.75, 0.25]]).to_csv(index=False),
        '"","x"\n"1",0.75\n"2",0.25\n',
        "# net tree\n0.25 0.75\n",
        "model;mass (%)\nNet;25\nTree;75\nTotal;100\n",
        "0,75\n0,25\n",
        "mass,model,remarks\n0.25,net,new\n0.75,tree,old\n",
    ],
)
def test_masses_go_by_their_names_in_every_mix(file, masses):
    masses = file(masses, "q.csv") if isinstance(masses, str) else masses
    for source in (FRAME, file(FRAME.to_csv())):
        assert pbverify.certify(source, posterior=masses).posterior == ("0.75", "0.25")


def test_names_that_cannot_be_matched():
    with pytest.raises(pbverify.InputError, match="one mass for the hypothesis `tree`"):
        pbverify.certify(FRAME, prior={"net": 0.5, "trea": 0.5})
    assert "go by position: net, tree" in pbverify.certify(FRAME.to_numpy(), posterior=MASSES).notes[0]


def test_a_frames_columns_can_still_be_given_by_position():
    found = pbverify.certify(FRAME.assign(y=0), label=-1, regions=["1"], posterior="prior")
    assert (found.errors, found.region) == ((5, 1), ("net",))


@pytest.mark.parametrize(
    ("masses", "needs_the_option"),
    [
        ("0.333,0.333,0.333", False),
        ("0.33,0.33,0.33", False),
        (np.full(3, 1 / 3, "f4"), False),
        (np.full(3, 1 / 3, "f4").tolist(), False),
        ("0.3,0.3,0.3", True),
        ("0.32,0.32,0.32", True),
        ("1,1,1", True),
        ("1/4,1/4,1/4", True),
    ],
)
def test_masses_that_miss_1(masses, needs_the_option):
    if needs_the_option:
        with pytest.raises(pbverify.InputError, match="--normalise"):
            pbverify.certify(np.eye(3), posterior=masses)
    found = pbverify.certify(np.eye(3), posterior=masses, normalise=needs_the_option)
    assert (found.posterior, found.kl) == (("1/3",) * 3, "0") and "divided by its sum" in found.notes[0]


def test_a_saved_posterior_reads_back_exactly(run):
    Path("l.csv").write_text("error (%),Tree,tree,-x\n1,0,1,0.5\n")
    first = json.loads(run("certify", "l.csv", "--tau", "3", "--save-posterior", "q.csv", "--json").stdout)
    header, *rows = Path("q.csv").read_text().splitlines()
    Path("q.csv").write_text("\n".join([header, *reversed(rows)]))
    assert (
        json.loads(run("certify", "l.csv", "--posterior", "q.csv", "--json").stdout)["posterior"] == first["posterior"]
    )
