"""Runs the tests on a sanitized build, and fails if any process made a report, even one that a test killed.

Usage: python -m tools.sanitized BUILD [PYTEST_ARGUMENT...]
"""

import os
import shutil
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
OPTIONS = {
    # The tests preload a faulty file layer, which then comes before ASan's runtime.
    "ASAN_OPTIONS": f"verify_asan_link_order=0:allocator_may_return_null=1:suppressions={HERE}/asan_suppressions.txt",
    "UBSAN_OPTIONS": "print_stacktrace=1",
    # Arrow, DuckDB and the rest are not instrumented, so TSan cannot see how they synchronise.
    "TSAN_OPTIONS": "ignore_noninstrumented_modules=1:allocator_may_return_null=1:atexit_sleep_ms=0:"
    f"suppressions={HERE}/tsan_suppressions.txt",
}


def main() -> None:
    build, selection = Path(sys.argv[1]).resolve(), sys.argv[2:]
    reports = build / "reports"
    shutil.rmtree(reports, ignore_errors=True)
    reports.mkdir()
    env = os.environ | {name: f"{options}:log_path={reports}/report" for name, options in OPTIONS.items()}
    env["HEADWATER_SANITIZED"] = str(build)
    commands = [] if selection else [[str(build / "bin/headwater-tests"), "--gtest_brief=1"]]
    commands.append(["pytest", "-m", "not unsanitized", "--ignore=tests/packages", *selection])
    statuses = [subprocess.run(command, env=env, check=False).returncode for command in commands]
    found = sorted(reports.iterdir())
    print(f"{len(found)} sanitizer reports in {reports}")
    sys.exit(1 if found or any(statuses) else 0)


if __name__ == "__main__":
    main()
