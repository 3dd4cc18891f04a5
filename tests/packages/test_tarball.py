import re
import shutil
import subprocess
import sys

import pytest

from support.installed import ROOT, check_prefix, check_program, output
from support.tls import Authority, SecureSandbox


@pytest.fixture
def tree(dist, tmp_path):
    output("tar", "-xf", *dist.glob("headwater-*.tar.gz"), "-C", tmp_path)
    (unpacked,) = tmp_path.glob("headwater-*")
    yield unpacked.rename(moved := tmp_path / "moved 위치")
    shutil.rmtree(moved)


def test_it_collects_with_an_empty_environment_and_loads_only_its_own_libraries(project, tree, tmp_path):
    check_prefix(project, tree)
    (link := tmp_path / "link").symlink_to(tree / "bin/headwater")
    for decoy in ("libduckdb.so", "libstdc++.so.6", "libssl.so.3"):
        project.write(decoy, "not a library")
    env = {"LD_DEBUG": "libs", "LD_LIBRARY_PATH": str(project.folder)}
    traced = subprocess.run([link, "sql", "select 1"], cwd=project.folder, env=env, capture_output=True, check=True)
    loaded = re.findall(r"calling init: (.*)/(.*)", traced.stderr.decode())
    assert "libduckdb.so" in {name for _, name in loaded}
    others = {name for folder, name in loaded if not folder.startswith(str(tree))}
    assert all(re.match(r"ld-linux|lib(c|m|dl|pthread|rt|resolv|util)\.so", name) for name in others), others


def test_it_trusts_the_system_and_knows_its_zones_on_a_bare_machine(project, tree, tmp_path):
    """In a mount namespace of its own, with no build environment, no zones, and only our authority in /etc."""
    alone = [shutil.which("unshare"), "--user", "--map-root-user", "--mount"]
    if subprocess.run([*alone, "true"], check=False).returncode != 0:
        pytest.skip("this machine allows no user namespaces")
    authority = Authority(tmp_path / "authority")
    bare = """set -e; PATH=/usr/bin:/bin
        for folder in "$1" /usr/share /etc; do mount -t tmpfs none "$folder"; done
        mkdir -p "${3%/*}"; cp "$2" "$3"; shift 3; exec env -i "$@" """
    for system in ("/etc/ssl/certs/ca-certificates.crt", "/etc/pki/tls/certs/ca-bundle.crt"):
        with SecureSandbox(*authority.issue()) as server:
            project.configure("finra", base_url=server.url)
            shell = ("/bin/sh", "-c", bare, "sh", sys.prefix, authority.certificate, system)
            check_program(project, *alone, *shell, tree / "bin/headwater")
        shutil.rmtree(project.data)


def test_each_library_comes_with_its_whole_licence_and_the_address_of_its_source(tree):
    folders = {folder.name: folder for folder in (tree / "share/doc/headwater/licenses").iterdir()}
    assert {"libarrow", "libduckdb", "openssl", "libstdcxx", "nlohmann_json", "tzdata", "preact"} <= set(folders)
    # Words from deep inside each text.
    phrases = {
        "GPL-3.0": ["Conveying Non-Source Forms", "Interpretation of Sections 15 and 16"],
        "GCC-exception": ["No Weakening of GCC Copyleft"],
        "LGPL-2.1": ["work that uses the Library", "END OF TERMS AND CONDITIONS"],
        "Apache-2.0": ["Accepting Warranty or Additional Liability"],
        "blessing": ["May you share freely"],
    }
    met = set()
    for name, folder in folders.items():
        about = dict(line.split(": ", 1) for line in (folder / "ABOUT").read_text().splitlines()[1:])
        assert re.fullmatch(r"https?://\S+", about["Source"]), name
        files = [path for path in folder.iterdir() if path.is_file() and path.name != "ABOUT"]
        text = " ".join(word for path in files for word in path.read_text(errors="replace").split())
        assert len(text) > 200, name
        for licence in filter(about["Licence"].__contains__, phrases):
            met.add(licence)
            assert [phrase for phrase in phrases[licence] if phrase not in text] == [], name
        assert (folder / "recipe").is_dir() == ("GPL" in about["Licence"]), name
    assert met == set(phrases)
    assert "/gcc-" in (folders["libstdcxx"] / "ABOUT").read_text()


def test_it_carries_no_path_of_the_machine_that_built_it(tree):
    for path in (path for path in tree.rglob("*") if path.is_file()):
        content = path.read_bytes()
        assert sys.prefix.encode() not in content, path
        assert bytes(ROOT / "src") not in content, path
