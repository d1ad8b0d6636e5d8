"""Fails if a link in the manual under ROOT leads nowhere, or if the README does not link to a page.

Usage: check_links.py ROOT
"""

import re
import sys
from pathlib import Path


def anchors(page: Path) -> set[str]:
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def links(page: Path) -> list[tuple[Path, str]]:
    found = re.findall(r"\]\((?!\w+:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8"))
    return [(page.parent / path if path else page, anchor) for path, anchor in found]


def main(root: Path) -> None:
    pages = sorted(root.glob("docs/*.md"))
    listed = {target for target, _ in links(root / "README.md")}
    faults = [f"README.md does not link to {page.name}" for page in pages if page not in listed]
    for page in [*root.glob("*.md"), *pages]:
        for target, anchor in links(page):
            if not target.exists() or (anchor and anchor not in anchors(target)):
                faults.append(f"{page.name}: nothing is at {target}#{anchor}")
    if faults:
        sys.exit("\n".join(faults))


main(Path(sys.argv[1]))
