"""The program with all its libraries but the C library, in a tree that runs from anywhere."""

import re
import shutil
import tarfile
from pathlib import Path

from environment import TIME_ZONES, Environment, output_of
from licences import write_licences


def forget_prefix(binary: Path, prefix: Path) -> None:
    """Libraries look for their settings under the prefix that they were installed in, as OpenSSL does for openssl.cnf.

    On another machine anyone might own that path, so it becomes /usr. Padding keeps each offset, as conda does it.
    """
    old = bytes(prefix)
    strings = re.compile(re.escape(old) + b"[^\0]*")
    content = strings.sub(lambda found: found[0].replace(old, b"/usr").ljust(len(found[0]), b"\0"), binary.read_bytes())
    binary.write_bytes(content)


def as_nobody_in_particular(member: tarfile.TarInfo) -> tarfile.TarInfo:
    return member.replace(uid=0, gid=0, uname="", gname="", mode=member.mode & 0o755, deep=False)


def make_tarball(installed: Path, version: str, environment: Environment, scratch: Path) -> Path:
    tree = shutil.copytree(installed, scratch / f"headwater-{version}-linux-x86_64")
    program = tree / "bin/headwater"
    files = {f"lib/{name}": path for name, path in environment.libraries(program).items()}
    files |= {name: environment.prefix / name for name in TIME_ZONES}
    for name, path in files.items():
        (tree / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(path, tree / name)
    write_licences(tree, environment.owners(files.values()), environment)

    # RPATH, unlike RUNPATH, wins over LD_LIBRARY_PATH, and serves the libraries that libraries load.
    output_of("patchelf", "--force-rpath", "--set-rpath", "$ORIGIN/../lib", program)
    for binary in [program, *tree.glob("lib/*")]:
        forget_prefix(binary, environment.prefix)

    archive = scratch / f"{tree.name}.tar.gz"
    with tarfile.open(archive, "w:gz", compresslevel=4) as tar:
        tar.add(tree, tree.name, filter=as_nobody_in_particular)
    return archive
