"""One short round of tools/fuzz.py, and proof that it can fail."""

import os

import pytest

from support.project import BIN
from tools.fuzz import FindingError, Program, fuzz
from tools.fuzz_targets import TARGETS


@pytest.mark.parametrize("target", TARGETS)
def test_damaged_input_is_refused_and_harms_nothing(tmp_path, target):
    room = {"most_megabytes": 8000} if "HEADWATER_SANITIZED" in os.environ else {}  # ASan holds on to what is freed
    cases, findings = fuzz(Program(BIN / "headwater", most_seconds=180, **room), [target], iter([1]), 20, tmp_path)
    assert findings == []
    assert cases > 0


@pytest.mark.parametrize(
    ("script", "limits", "words"),
    [
        ("kill -TERM $$", {}, "exit status -15"),
        ("exec sleep 60", {"most_seconds": 0}, "a hang"),
        ("exec sleep 60", {"most_megabytes": 0}, "runaway memory"),
        ("echo AddressSanitizer; exit 1", {}, "Sanitizer"),
    ],
)
def test_what_counts_as_a_finding(tmp_path, script, limits, words):
    with pytest.raises(FindingError, match=words):
        Program("/bin/sh", **limits).call(tmp_path, "-c", script)
