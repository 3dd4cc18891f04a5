"""Drives the file layer of machine_faults.cpp."""

import shutil
from pathlib import Path
from urllib.parse import urlsplit

from tools.postgres import query


def snapshot(project):
    """Returns a function that puts the folder, and any database, back as they are now."""
    saved = shutil.copytree(project.folder, project.folder.with_suffix(".saved"))
    if url := project.top.get("database"):
        name = urlsplit(url).path[1:]
        server = url.replace(f"/{name}?", "/postgres?")
        query(server, f"create database {name}_saved template {name}")

    def go_back():
        shutil.rmtree(project.folder)
        shutil.copytree(saved, project.folder)
        if url:
            query(server, f"drop database {name} with (force)")
            query(server, f"create database {name} template {name}_saved")

    return go_back


def count_steps(project, *command):
    """Runs the command, and returns how many writes, syncs, renames and removals it made."""
    counter = project.folder / "steps"
    project.call(*command, FAULT_ROOT=str(project.folder), FAULT_COUNT=str(counter))
    return int(counter.read_text())


def disturb(project, command, kind, step):
    """Runs the command with one step going wrong. `power` is a kill that also loses all that was not synced."""
    fault = {"FAULT_ROOT": str(project.folder), "FAULT_STEP": str(step), "FAULT_KIND": kind}
    if kind != "power":
        return project.call(*command, status=None, **fault)
    synced = project.folder.with_suffix(".synced")
    synced.mkdir()
    _mark_synced(project.folder, synced)
    done = project.call(*command, status=None, **fault | {"FAULT_KIND": "kill", "FAULT_SYNCED": str(synced)})
    root = project.folder.stat().st_ino
    shutil.rmtree(project.folder)
    _rebuild(root, synced, project.folder)
    shutil.rmtree(synced)
    return done


def _mark_synced(folder, synced):
    """What is there before the command counts as durable."""
    lines = []
    for path in folder.iterdir():
        inode = path.stat().st_ino
        lines.append(f"{'folder' if path.is_dir() else 'file'} {inode} {path.name}\n")
        if path.is_dir():
            _mark_synced(path, synced)
        else:
            (synced / f"{inode}.pin").hardlink_to(path)
            shutil.copyfile(path, synced / f"{inode}.file")
    (synced / f"{folder.stat().st_ino}.folder").write_text("".join(lines))


def _rebuild(inode, synced, target):
    target.mkdir()
    listing = synced / f"{inode}.folder"
    for line in listing.read_text().splitlines() if listing.exists() else []:
        kind, child, name = line.split(" ", 2)
        content = synced / f"{child}.file"
        if kind == "folder":
            _rebuild(child, synced, target / name)
        else:
            (target / name).write_bytes(content.read_bytes() if content.exists() else b"")


def flip_byte(path: Path, offset=None):
    content = bytearray(path.read_bytes())
    content[len(content) // 2 if offset is None else offset] ^= 0x01
    path.chmod(0o644)
    path.write_bytes(content)
