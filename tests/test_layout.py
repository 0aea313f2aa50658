import re
from pathlib import Path

import pytest

import pbverify
from pbverify.language.library import shared_library
from pbverify.logic.known import Lemma, Role

PACKAGE = Path(pbverify.__file__).parent
PACKAGES = sorted(path.parent for path in PACKAGE.glob("*/**/__init__.py"))


@pytest.mark.parametrize("folder", PACKAGES, ids=lambda folder: folder.relative_to(PACKAGE).as_posix())
def test_a_package_starts_with_a_map_of_its_files(folder):
    listed = re.findall(r"^(\w+(?:\.py|/))  +\S", (folder / "__init__.py").read_text("utf-8"), re.MULTILINE)
    files = [path.name for path in folder.glob("*.py") if path.stem != "__init__"]
    assert sorted(listed) == sorted([*files, *[f"{inner.name}/" for inner in PACKAGES if inner.parent == folder]])


def test_importing_a_package_hides_no_public_name():
    public = {*pbverify.__all__, *shared_library().theorems()}
    assert not public & {path.stem for path in PACKAGE.iterdir()}


def test_the_library_has_all_that_python_names():
    modules = [*shared_library().modules("finite"), *shared_library().modules("general")]
    assert set(Role) <= {site.symbol.role for module in modules for site in module.definitions}
    assert set(Lemma) <= {claim.name for module in modules for claim in module.claims}
