from pathlib import Path

from pbverify.report.markdown import markdown
from pbverify.report.write import report_files

REPORTS = Path(__file__).parents[2] / "reports"


def test_the_committed_reports_are_fresh(library):
    written = report_files(library)
    for name in ("verification.md", "reference_values.json"):
        assert (REPORTS / name).read_text(encoding="utf-8") == written[name], "run `make report`"


def test_the_report_leads_with_the_findings_and_does_not_overstate_them(library):
    findings = markdown(library).split("\n## ")[1]
    assert findings.startswith("Findings")
    for words in ("square_root_bound_as_printed", "1.7403 is misrounded", "neither a proof nor a counterexample"):
        assert words in findings


def test_a_files_words_stay_words(check):
    text = markdown(check('theorem t "<script>[a](b) | `c"\n  "![x](y)"\n  fix x\n  x > 0'))
    assert r"\<script\>\[a\](b) \| \`c" in text
    assert r"!\[x\](y)" in text
