"""The speed of importing DART's register, and the speed and accuracy of resolving names. Reads HEADWATER_SAMPLES."""

import argparse
import csv
import itertools
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

BENCH = Path(__file__).resolve().parent
SAMPLES = Path(os.environ["HEADWATER_SAMPLES"])
OLD, NEW = SAMPLES / "dart" / "corpCode_2024-03.zip", SAMPLES / "dart" / "corpCode_2026-05.zip"
REPEATS = 5


def run(*command: object) -> bytes:
    return subprocess.run([str(word) for word in command], check=True, capture_output=True).stdout


def seconds(*command: object) -> float:
    began = time.perf_counter()
    run(*command)
    return time.perf_counter() - began


def new_project(binary: Path, folder: Path) -> list[object]:
    folder.mkdir()
    (folder / "headwater.toml").write_text("[sources.dart]\n")
    return [binary, "-C", folder]


def time_import(binary: Path, folder: Path) -> None:
    ours, theirs = [], []
    for n in range(REPEATS):
        ours.append(seconds(*new_project(binary, folder / str(n)), "import", "dart", NEW))
        theirs.append(seconds(sys.executable, BENCH / "baseline_register.py", NEW, folder / "out.parquet"))
    we, they = statistics.median(ours), statistics.median(theirs)
    print(f"import: {we:.2f} s; ElementTree and pyarrow: {they:.2f} s; {they / we:.1f}x")


def score(resolve: list[object], names: Path, file: str, column: str, day: str) -> None:
    with (SAMPLES / "names" / file).open() as lines:
        labels = list(csv.DictReader(lines, delimiter="\t"))
    names.write_text("\n".join(label[column] for label in labels))
    counts = Counter[str]()
    for label, answer in zip(labels, json.loads(run(*resolve, "--file", names, "--on", day)), strict=True):
        verdict = "right" if answer["company_id"] == f"dart:{label['corp_code']}" else "wrong"
        counts[verdict if answer["result"] == "matched" else answer["result"]] += 1
    print(f"{file} on {day}:", ", ".join(f"{n} {what} ({n / len(labels):.2%})" for what, n in counts.most_common()))


def time_resolving(project: list[object], resolve: list[object], names: Path) -> None:
    rows = json.loads(run(*project, "sql", "select name from dart_companies", "--format", "json"))
    spellings = zip(rows[:100_000], itertools.cycle(["{}", "(주){}", "{} 주식회사", "{}없음"]))
    names.write_text("\n".join(form.format(row["name"]) for row, form in spellings))
    for what, arguments in ("one name", ["삼성전자(주)"]), ("100,000 names", ["--file", str(names)]):
        print(f"{what}: {statistics.median(seconds(*resolve, *arguments) for _ in range(REPEATS)):.3f} s")


def main(binary: Path, folder: Path) -> None:
    time_import(binary, folder)
    project, names = new_project(binary, folder / "both"), folder / "names.txt"
    run(*project, "import", "dart", OLD, "--fetched-at", "2024-03-31")
    run(*project, "import", "dart", NEW, "--fetched-at", "2026-05-19")
    resolve = [*project, "companies", "resolve", "--format", "json"]
    score(resolve, names, "labels_krx_name_to_corp.tsv", "krx_name", "2026-03-20")
    score(resolve, names, "labels_2018_name_to_corp.tsv", "name_2018", "2018-12-31")
    time_resolving(project, resolve, names)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--binary", type=Path, required=True)
    with tempfile.TemporaryDirectory() as scratch:
        main(parser.parse_args().binary.resolve(), Path(scratch))
