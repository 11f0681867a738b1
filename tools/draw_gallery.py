"""Draw the pictures of docs/plots.md, each from the block of R code above it."""

import re
from pathlib import Path

from rlite import Session
from rlite.render import save_pages

DOCS = Path(__file__).resolve().parent.parent / "docs"


def main() -> None:
    manual = (DOCS / "plots.md").read_text("utf-8")
    for code, image in re.findall(r"```r\n([^`]*)```\n\n!\[.*\]\((images/.*\.png)\)", manual):
        with Session() as session:
            session.run("dev.new(width = 7, height = 4.2)\n" + code)
            save_pages(session.plots[-1:], DOCS / image, "png", dpi=80)


if __name__ == "__main__":
    main()
