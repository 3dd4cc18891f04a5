"""Times the parsing of feeds beside feedparser, and a small poll into an empty store and into a large one.

    HEADWATER_SAMPLES=DIR PYTHONPATH=. python bench/news_feeds.py build/bin/headwater PYTHON_WITH_FEEDPARSER

DIR/feeds/real holds the feeds.
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median

from news_extraction import call

SETTINGS = '[sources.feed]\nurl = "https://news.example/rss"\n'
COPIES = 10
FEEDPARSER = """
import feedparser, sys, time
bodies = [open(name, "rb").read() for name in sys.argv[1:]]
start = time.process_time()
for body in bodies: feedparser.parse(body)
print(time.process_time() - start)
"""


def store(folder: Path) -> Path:
    folder.mkdir()
    (folder / "headwater.toml").write_text(SETTINGS)
    return folder


def compare_parsing(binary: Path, python: str, samples: Path, work: Path) -> None:
    """Both parse the same bytes in memory, and neither counts its start-up. Beside that stands the whole command
    `replay --dry-run`, which also starts up, unpacks raw and merges the rows."""
    feeds = [str(path) for path in sorted((samples / "feeds/real").rglob("*")) if path.is_file()]
    folder = store(work / "parsing")
    for copy in range(COPIES):  # under new names, so that none is skipped as a repeat
        for number, feed in enumerate(feeds):
            (folder / f"{copy}-{number}.feed").write_bytes(Path(feed).read_bytes())
    call(binary, folder, "import", "feed", *map(str, folder.glob("*.feed")))

    rounds = [
        (
            call(binary, folder, "replay", "--dry-run")[1] / COPIES,
            json.loads(subprocess.check_output([binary.with_name("read-files"), "feeds", *feeds]))["cpu"],
            float(subprocess.check_output([python, "-c", FEEDPARSER, *feeds])),
        )
        for _ in range(7)
    ]
    command, ours, theirs = map(median, zip(*rounds, strict=True))
    print(f"{len(feeds)} feeds: feedparser {theirs:.3f} CPU seconds")
    for what, seconds in (("the same work", ours), ("the whole command", command)):
        print(f"  {what}: {seconds:.4f}, ratio {theirs / seconds:.1f}")


def add(binary: Path, folder: Path, first: int, count: int) -> float:
    items = "".join(
        f"<item><title>Made-up report {n}</title><link>https://news.example/{n}</link></item>"
        for n in range(first, first + count)
    )
    (file := folder / f"{first}.xml").write_text(f"<rss><channel>{items}</channel></rss>")
    return call(binary, folder, "import", "feed", str(file))[1]


def compare_growth(binary: Path, work: Path) -> None:
    small, large = store(work / "small"), store(work / "large")
    for first in range(0, 1_000_000, 100_000):
        add(binary, large, first, 100_000)
    for name, folder in (("an empty store", small), ("a million", large)):
        seconds = median(add(binary, folder, 2_000_000 + 100 * turn, 100) for turn in range(5))
        print(f"adding 100 articles to {name}: {seconds:.3f} CPU seconds")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        program = Path(sys.argv[1]).resolve()
        compare_parsing(program, sys.argv[2], Path(os.environ["HEADWATER_SAMPLES"]), Path(scratch))
        compare_growth(program, Path(scratch))
