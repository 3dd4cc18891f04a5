"""Compares our reading of SEC submissions with edgartools', on copies of the files in $HEADWATER_SAMPLES/sec.

The same work: both split each file, hash its documents and parse its instances in memory, with or without the text
of pages, and neither counts its start-up. Beside that stands the whole `import` command, which also starts up, always
extracts text, keeps raw, hashed and compressed, and commits Parquet.
The conda-forge edgartools 5.9 also needs pytz and pyrate-limiter<4.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
ENVELOPE = """<SEC-DOCUMENT>{0}.txt : 20240305
<SEC-HEADER>{0}.hdr.sgml : 20240305
ACCESSION NUMBER:\t\t{0}
CONFORMED SUBMISSION TYPE:\t10-K
FILED AS OF DATE:\t\t20240305
</SEC-HEADER>
<DOCUMENT>\n<TYPE>10-K\n<SEQUENCE>1\n<FILENAME>report.txt\n<TEXT>\nSee the exhibit.\n</TEXT>\n</DOCUMENT>
<DOCUMENT>\n<TYPE>EX-101.INS\n<SEQUENCE>2\n<FILENAME>report.xml\n<TEXT>\n<XBRL>\n{1}\n</XBRL>\n</TEXT>\n</DOCUMENT>
</SEC-DOCUMENT>
"""


def workloads(samples: Path) -> dict[str, dict[str, bytes]]:
    """Submissions by accession. edgartools needs a header, and asks the SEC about each reporting owner in it."""
    filings = {path.stem: path.read_bytes() for path in sorted(samples.glob("filings/*.txt"))}
    instances = {f"0000000001-24-{n:06}": path for n, path in enumerate(sorted(samples.glob("xbrl/*-10[kq]-*/*.xml")))}
    return {
        "submissions": {
            key: file for key, file in filings.items() if b"<SEC-HEADER>" in file and b"REPORTING-OWNER" not in file
        },
        "instances": {key: ENVELOPE.format(key, path.read_text()).encode() for key, path in instances.items()},
    }


def write_copies(folder: Path, submissions: dict[str, bytes], copies: int) -> list[Path]:
    for copy in range(copies):
        for accession, content in submissions.items():
            renamed = f"9{copy:03}{accession[4:]}"
            (folder / f"{renamed}.txt").write_bytes(content.replace(accession.encode(), renamed.encode()))
    return sorted(folder.glob("*.txt"))


def answer(*command: str | Path) -> Any:
    return json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)


def run_import(binary: Path, files: list[Path]) -> Any:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "headwater.toml").write_text("[sources.sec]\n")
        cost = answer(sys.executable, HERE / "measure.py", binary, "-C", folder, "import", "sec", *files)
        counts = "select (select count(*) from sec_documents) documents, (select count(*) from sec_xbrl_facts) facts"
        return cost | answer(binary, "-C", folder, "sql", counts, "--format", "json")[0]


def race(options: argparse.Namespace, mode: str, files: list[Path]) -> None:
    results = defaultdict[str, list[Any]](list)
    for _ in range(options.rounds):
        results["edgartools"].append(answer(options.python, HERE / "baseline_edgartools.py", mode, *files))
        results["the same work"].append(answer(options.binary.with_name("read-files"), mode, *files))
        results["import"].append(run_import(options.binary, files))
    cpu = {tool: statistics.median(run["cpu"] for run in runs) for tool, runs in results.items()}
    for tool, seconds in cpu.items():
        found = f"{results[tool][0]['documents']} documents, {results[tool][0]['facts']} facts"
        print(f"  {mode:6}{tool:14} {seconds:6.2f} s CPU, ratio {cpu['edgartools'] / seconds:4.1f}  {found}")
    whole = cpu["edgartools"] + statistics.median(run["start"] for run in results["edgartools"])
    print(f"  {mode:6}import, against edgartools with its start-up too: ratio {whole / cpu['import']:.1f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("python", type=Path, help="a Python that has edgartools")
    parser.add_argument("--binary", type=Path, default=HERE.parent / "build/bin/headwater")
    parser.add_argument("--copies", type=int, default=20)
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    for name, submissions in workloads(Path(os.environ["HEADWATER_SAMPLES"], "sec")).items():
        with tempfile.TemporaryDirectory() as folder:
            files = write_copies(Path(folder), submissions, options.copies)
            print(f"{name}: {len(files)} files, {sum(file.stat().st_size for file in files) / 1e6:.0f} MB")
            for mode in ("text", "split") if name == "submissions" else ("split",):
                race(options, mode, files)


if __name__ == "__main__":
    main()
