"""The conda environment that the program was built in: which of its packages the program needs."""

import json
import re
import subprocess
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]

# What the program opens by name when it first needs it, so that no linker knows of it. libstdc++ looks for the zones
# beside its own folder; ICU, which serves DuckDB, has its own inside libicudata.
LOADED_LATER = "lib/libduckdb.so"
TIME_ZONES = ["share/zoneinfo/tzdata.zi", "share/zoneinfo/leapseconds"]


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


@dataclass(frozen=True, order=True)
class Package:
    name: str
    version: str
    licence: str
    info: Path  # its metadata, in the package manager's cache
    licence_files: tuple[Path, ...] = field(compare=False)


class Environment:
    def __init__(self, prefix: Path) -> None:
        self.prefix = prefix.resolve()
        self._owners: dict[Path, Package] = {}
        for path in self.prefix.glob("conda-meta/*.json"):
            record = json.loads(path.read_text())
            info = Path(record["extracted_package_dir"]) / "info"
            texts = [self.prefix / name for name in record["files"] if name.startswith("share/licenses/")]
            texts += [text for text in sorted(info.glob("licenses/**/*")) if text.is_file()]
            package = Package(record["name"], record["version"], record.get("license", ""), info, tuple(texts))
            self._owners |= {self.prefix / name: package for name in record["files"]}

    @property
    def packages(self) -> set[Package]:
        return set(self._owners.values())

    def owners(self, files: Iterable[Path]) -> set[Package]:
        packages = {self._owners[path.resolve()] for path in files}
        if gone := sorted(package.name for package in packages if not package.info.is_dir()):
            raise SystemExit(f"package: the package cache no longer has {gone[0]}; remove {self.prefix} and try again")
        return packages

    def libraries(self, program: Path) -> dict[str, Path]:
        """All that the program loads from this environment, by the names that it asks for."""
        listing = output_of("ldd", program, self.prefix / LOADED_LATER)
        found = {name: Path(path).resolve() for name, path in re.findall(r"(\S+) => (/.*) \(0x", listing)}
        found[Path(LOADED_LATER).name] = self.prefix / LOADED_LATER
        return {name: path for name, path in found.items() if path.is_relative_to(self.prefix)}

    def compiled_in(self, build: Path) -> set[Package]:
        """The packages whose headers the program includes."""
        objects = [
            name for name in output_of("ninja", "-C", build, "-t", "inputs", "headwater").split() if name.endswith(".o")
        ]
        lines = set(output_of("ninja", "-C", build, "-t", "deps", *objects).splitlines())
        headers = ((build / line.strip()).resolve() for line in lines if line.startswith(" "))
        return self.owners(header for header in headers if header.is_relative_to(self.prefix / "include"))
