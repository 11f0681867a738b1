"""Compares `str()` and `summary()` of every shipped data set with what GNU R prints.

    python tools/compare_descriptions.py RSCRIPT [ARGUMENT ...]

The arguments are the command that runs a script in GNU R, which needs the data sets' packages.
"""

from __future__ import annotations

import difflib
import re
import subprocess
import sys
import tempfile
from pathlib import Path

TOPICS = Path(__file__).parent.parent / "rlite/library/datasets/data/topics.tsv"
MARK = "@@@ "
PRELUDE = f"""
invisible(loadNamespace("tibble"))
describe <- function(package, topic, name) {{
  place <- new.env()
  data(list = topic, package = package, envir = place)
  for (verb in c("str", "summary")) {{
    cat("{MARK}", verb, "(", package, "::", name, ")\\n", sep = "")
    tryCatch(
      if (verb == "str") str(place[[name]]) else print(summary(place[[name]])),
      error = function(e) cat("Error:", conditionMessage(e), "\\n")
    )
  }}
}}
"""


def printouts(command: list[str], script: Path) -> dict[str, list[str]]:
    """The lines that each call prints, without the addresses of environments and pointers."""
    output = subprocess.run([*command, str(script)], stdout=subprocess.PIPE, text=True, check=True).stdout
    sections = [section.splitlines() for section in re.sub(r"0x[0-9a-f]+", "0x", output).split(MARK)[1:]]
    return {lines[0]: lines[1:] for lines in sections}


def main(gnu_r: list[str]) -> int:
    calls = ['describe("{}", "{}", "{}")'.format(*line.split("\t")) for line in TOPICS.read_text().splitlines()]
    with tempfile.TemporaryDirectory() as folder:
        script = Path(folder, "describe.R")
        script.write_text(PRELUDE + "\n".join(calls) + "\n")
        expected, actual = printouts(gnu_r, script), printouts([str(Path(sys.executable).with_name("rlite"))], script)
    different = [call for call, lines in expected.items() if actual.get(call) != lines]
    for call in different:
        changes = difflib.unified_diff(expected[call], actual.get(call, []), lineterm="", n=0)
        print(call, *list(changes)[2:10], sep="\n")
    print(f"{len(expected) - len(different)} of {len(expected)} printouts match, for {len(calls)} data sets")
    return 1 if different or len(expected) != 2 * len(calls) else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]) if sys.argv[1:] else __doc__)
