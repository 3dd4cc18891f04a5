"""Makes a wheel, a relocatable tarball and a conda package from a finished build. It compiles nothing."""

import argparse
import os
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from conda_package import make_conda_package
from environment import ROOT, Environment, output_of
from licences import write_console_licences, write_licences
from tarball import make_tarball


def make_wheel(folder: Path) -> Path:
    output_of(sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", folder, ROOT)
    return next(folder.glob("*.whl"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="CMake's folder")
    parser.add_argument("output", type=Path)
    args = parser.parse_args()
    environment = Environment(Path(sys.prefix))
    with TemporaryDirectory() as name:
        scratch = Path(name)
        installed = scratch / "installed"
        output_of("cmake", "--install", args.build, "--prefix", installed, "--strip")
        version = output_of(installed / "bin/headwater", "--version").split()[-1]
        write_licences(installed, environment.compiled_in(args.build), environment)
        write_console_licences(installed)
        wheel = make_wheel(scratch / "wheel")
        made = [
            wheel,
            make_tarball(installed, version, environment, scratch / "tarball"),
            *make_conda_package(installed, wheel, version, environment, scratch / "conda"),
        ]
        args.output.mkdir(parents=True, exist_ok=True)
        for old in args.output.glob("headwater-*"):
            old.unlink()
        for path in made:
            print(shutil.copyfile(path, args.output / path.name))


if __name__ == "__main__":
    os.umask(0o022)
    try:
        main()
    except subprocess.CalledProcessError as error:
        sys.exit(f"{error.stdout}{error.stderr}package: {error.cmd[0]} failed")
