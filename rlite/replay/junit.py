"""The outcomes of `check` as a JUnit XML report."""

from __future__ import annotations

import re
from collections import Counter
from xml.etree import ElementTree

from rlite.replay.checking import Outcome

_ELEMENTS = {"failed": "failure", "broken": "error", "skipped": "skipped"}


def _xml_text(text: str) -> str:
    """XML has no way to hold most control characters."""
    return re.sub("[\0-\10\13-\37\ud800-\udfff\ufffe\uffff]", lambda found: ascii(found[0])[1:-1], text)


def junit_report(outcomes: list[Outcome]) -> bytes:
    counts = Counter(outcome.status for outcome in outcomes)
    totals = {
        "tests": len(outcomes),
        "failures": counts["failed"],
        "errors": counts["broken"],
        "skipped": counts["skipped"],
    }
    suite = ElementTree.Element("testsuite", {name: str(count) for name, count in totals.items()}, name="rlite")
    for outcome in outcomes:
        case = ElementTree.SubElement(
            suite, "testcase", classname="rlite", name=_xml_text(str(outcome.path)), time=f"{outcome.seconds:.3f}"
        )
        if outcome.status in _ELEMENTS:
            report = _xml_text(outcome.report)
            ElementTree.SubElement(case, _ELEMENTS[outcome.status], message=report.partition("\n")[0]).text = report
    return ElementTree.tostring(suite, "utf-8", xml_declaration=True)
