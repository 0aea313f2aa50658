"""The committed vectors."""

import csv
import json
import math
from fractions import Fraction
from pathlib import Path

import jsonschema
import pytest

from pbverify.conformance.vectors import contents
from pbverify.conformance.vectors.inputs import FLAGS
from pbverify.numerics import approximate
from pbverify.values.registry import function

FOLDER = Path(__file__).parents[2] / "reports" / "vectors"
SCHEMA = json.loads((FOLDER / "schema.json").read_text("utf-8"))
FILES = {path.stem: json.loads(path.read_text("utf-8")) for path in FOLDER.glob("*.json") if path.stem != "schema"}
VECTORS = [vector for file in FILES.values() for vector in file["vectors"]]


def listed(x):
    return x if isinstance(x, list) else [x]


def test_there_are_enough_of_every_kind():
    assert len({vector["id"] for vector in VECTORS}) == len(VECTORS) >= 2000
    assert {flag for file in FILES.values() for flag in file["flags"]} == set(FLAGS)


def test_the_files_meet_the_schema():
    validator = jsonschema.Draft202012Validator(SCHEMA)
    for file in FILES.values():
        validator.validate(file | {"vectors": file["vectors"][::5]})
    assert not validator.is_valid(FILES["kl"] | {"vectors": [VECTORS[0] | {"float_below": "0.5"}]})


def test_both_spellings_are_one_number_and_the_floats_are_neighbours():
    for vector in VECTORS:
        for spelled in vector["inputs"].values():
            for decimal, hexadecimal in zip(listed(spelled["decimal"]), listed(spelled["hex"]), strict=True):
                assert decimal == hexadecimal == "inf" or Fraction(decimal) == float.fromhex(hexadecimal)
        results = [listed(vector[key]) for key in ("lower", "upper", "float_below", "float_above")]
        for lower, upper, *floats in zip(*results, strict=True):
            below, above = map(float.fromhex, floats)
            assert below <= float(lower) <= float(upper) <= above <= math.nextafter(below, math.inf), vector["id"]


def test_the_table_holds_the_same_vectors():
    for name, file in FILES.items():
        rows = csv.DictReader((FOLDER / f"{name}.csv").read_text("utf-8").splitlines())
        assert [(row["id"], row["upper"].split()) for row in rows] == [
            (v["id"], listed(v["upper"])) for v in file["vectors"]
        ]


def test_the_command_writes_the_committed_files(run):
    files = [Path(file) for file in json.loads(run("vectors", "--out", "out", "--json").stdout)["files"]]
    assert sorted(file.name for file in files) == sorted(file.name for file in FOLDER.iterdir())
    assert [file.name for file in files if file.read_bytes() != (FOLDER / file.name).read_bytes()] == []


def test_a_vector_is_not_written_if_the_engines_disagree(monkeypatch):
    right = approximate.xi
    monkeypatch.setattr(approximate, "xi", lambda mp, n: right(mp, n) * (1 + mp.mpf(10) ** -49))
    with pytest.raises(contents.EnginesDisagree):
        contents.vector_files(function("xi"))
