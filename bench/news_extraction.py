"""Scores and times `full_text` on the pages of scrapinghub's article extraction benchmark.

$HEADWATER_SAMPLES/articles holds html/<id>.html.gz and ground-truth.json. The pages are served on loopback.
"""

import argparse
import gzip
import json
import os
import re
import resource
import subprocess
import tempfile
from collections import Counter
from pathlib import Path
from statistics import mean, median

from sandbox.messages import Reply
from sandbox.server import Sandbox


def shingles(text: str) -> Counter[tuple[str, ...]]:
    tokens = re.findall(r"\w+", text)
    return Counter(tuple(tokens[i : i + 4]) for i in range(max(len(tokens) - 3, 1)) if tokens)


def score(found: dict[str, str], truth: dict[str, str]) -> tuple[float, float, float]:
    """Precision, recall and F1, as the benchmark defines them."""
    pairs = [(shingles(found.get(name, "")), shingles(body)) for name, body in truth.items()]
    precision = mean((ours & true).total() / ours.total() for ours, true in pairs if ours)
    recall = mean((ours & true).total() / true.total() for ours, true in pairs if true)
    return precision, recall, 2 * precision * recall / (precision + recall)


def read_truth(samples: Path) -> dict[str, str]:
    truth = json.loads((samples / "articles/ground-truth.json").read_text())
    return {name: page["articleBody"] for name, page in truth.items()}


def call(binary: Path, folder: Path, *arguments: str) -> tuple[bytes, float]:
    """The command's output and its CPU seconds."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    env = os.environ | {"HEADWATER_OFFLINE": "1"}
    done = subprocess.run([binary, "-C", folder, *arguments], env=env, stdout=subprocess.PIPE, check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return done.stdout, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def extract(binary: Path, samples: Path, folder: Path) -> dict[str, str]:
    names = list(read_truth(samples))
    with Sandbox() as sandbox:
        for name in names:
            page = gzip.decompress((samples / f"articles/html/{name}.html.gz").read_bytes())
            sandbox.pages[f"/{name}"] = Reply(page, content_type="text/html; charset=utf-8")
        items = "".join(f"<item><title>{name}</title><link>/{name}</link></item>" for name in names)
        sandbox.pages["/feed"] = Reply(f"<rss><channel>{items}</channel></rss>".encode())
        settings = f'[sources.feed]\nurl = "{sandbox.url}/feed"\nfull_text = true\nrate = "off"\n'
        (folder / "headwater.toml").write_text(settings)
        call(binary, folder, "run")
    rows = json.loads(call(binary, folder, "sql", "select url_key, content from article_pages", "--format", "json")[0])
    return {row["url_key"].split("/")[-1]: row["content"] or "" for row in rows}


def main(binary: Path, samples: Path) -> None:
    with tempfile.TemporaryDirectory() as folder:
        found = extract(binary, samples, Path(folder))
        seconds = median(call(binary, Path(folder), "replay", "--dry-run")[1] for _ in range(5))
    print("precision {:.3f}, recall {:.3f}, F1 {:.3f}".format(*score(found, read_truth(samples))))
    print(f"{len(found) / seconds:.0f} pages a CPU second, for the whole of `replay --dry-run`")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--binary", type=Path, required=True)
    main(parser.parse_args().binary.resolve(), Path(os.environ["HEADWATER_SAMPLES"]))
