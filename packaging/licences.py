"""Gathers the licences of others' code that a package carries, and says where that code is."""

import json
import re
import shutil
from collections.abc import Iterable
from pathlib import Path

from environment import ROOT, Environment, Package

FOLDER = "share/doc/headwater/licenses"

# Licences whose text is the same for everyone, by SPDX name and heading. Some packages name one and leave it out.
STANDARD = {
    "Apache-2.0": "Apache License Version 2.0, January 2004",
    "GPL-3.0": "GNU GENERAL PUBLIC LICENSE Version 3, 29 June 2007",
    "LGPL-2.1": "GNU LESSER GENERAL PUBLIC LICENSE Version 2.1, February 1999",
}
# These have no file of their own; the terms are the comment that opens a header.
IN_HEADER = {"libsqlite": "include/sqlite3.h"}


def is_text_of(licence: str, text: bytes) -> bool:
    words = " ".join(text.decode(errors="replace").split())
    return words.startswith(STANDARD[licence]) and "END OF TERMS AND CONDITIONS" in words


def standard_text(licence: str, environment: Environment) -> bytes:
    """From another package. The shortest has nobody's name or notices added."""
    texts = (path.read_bytes() for package in sorted(environment.packages) for path in package.licence_files)
    if copies := [text for text in texts if is_text_of(licence, text)]:
        return min(copies, key=len)
    raise SystemExit(f"package: no package in {environment.prefix} has the text of {licence}; install one that does")


def texts_of(package: Package, environment: Environment) -> list[tuple[str, bytes]]:
    texts = [(path.name, path.read_bytes()) for path in package.licence_files]
    if header := IN_HEADER.get(package.name):
        opening, end, _ = (environment.prefix / header).read_bytes().partition(b"*/")
        texts.append(("LICENSE", opening + end + b"\n"))
    if not texts:
        raise SystemExit(f"package: {package.name} has no licence file; see IN_HEADER in {__file__}")
    for licence in STANDARD:
        is_named = any(word.startswith(licence) for word in package.licence.split())
        if is_named and not any(is_text_of(licence, text) for _, text in texts):
            texts.append((licence, standard_text(licence, environment)))
    return texts


def source_of(package: Package) -> str:
    """The address that its recipe downloads. The two tools that build packages name that file differently."""
    (recipe,) = (path for path in package.info.glob("recipe/*") if path.name in ("meta.yaml", "rendered_recipe.yaml"))
    if found := re.search(r"^ *source:$.*?(https?://\S+)", recipe.read_text(), re.MULTILINE | re.DOTALL):
        return found[1]
    raise SystemExit(f"package: {recipe} names no source")


def write_one(folder: Path, about: list[str], texts: Iterable[tuple[str, bytes]]) -> None:
    folder.mkdir(parents=True)
    (folder / "ABOUT").write_text("\n".join(about) + "\n")
    for number, (name, text) in enumerate(texts):
        (folder / (f"{name}.{number}" if (folder / name).exists() else name)).write_bytes(text)


def write_licences(tree: Path, packages: Iterable[Package], environment: Environment) -> None:
    for package in packages:
        folder = tree / FOLDER / package.name
        if folder.exists():
            continue
        about = [
            f"{package.name} {package.version}, as built by conda-forge",
            f"Licence: {package.licence}",
            f"Source: {source_of(package)}",
        ]
        write_one(folder, about, texts_of(package, environment))
        if "GPL" in package.licence:  # whose source includes the patches, and the scripts that built it
            shutil.copytree(package.info / "recipe", folder / "recipe")


def write_console_licences(tree: Path) -> None:
    console = ROOT / "console"
    for place, record in json.loads((console / "package-lock.json").read_text())["packages"].items():
        if place and not record.get("dev"):
            name = place.removeprefix("node_modules/")
            home = json.loads((console / place / "package.json").read_text())["homepage"]
            about = [f"{name} {record['version']}, from npm", f"Licence: {record['license']}", f"Source: {home}"]
            texts = ((path.name, path.read_bytes()) for path in (console / place).glob("LICEN[CS]E*"))
            write_one(tree / FOLDER / name, about, texts)
