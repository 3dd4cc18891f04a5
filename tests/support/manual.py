"""The fenced blocks of the manual."""

import re
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PAGES = ["README.md", "CONTRIBUTING.md", *sorted(str(path.relative_to(ROOT)) for path in ROOT.glob("docs/**/*.md"))]


@dataclass(frozen=True)
class Block:
    heading: str  # the last one above it
    language: str
    text: str


def blocks_of(page):
    blocks, heading = [], ""
    for found in re.finditer(r"^#+ ([^\n]*)|^```(\w*)\n(.*?)^```", (ROOT / page).read_text(), re.M | re.S):
        if found[1]:
            heading = found[1]
        else:
            blocks.append(Block(heading, found[2], found[3]))
    return blocks
