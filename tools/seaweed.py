"""A throwaway S3 server on loopback, SeaweedFS from the project's environment, for tests and benchmarks."""

import contextlib
import itertools
import json
import os
import shutil
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Self
from unittest import mock
from urllib.parse import urlsplit

from pyarrow import fs

from tools.ports import reserved_port

BUCKET = "headwater"
KEY_ID, SECRET = "marker-key-id-1234", "marker-secret-key-1234"
REGION = "us-east-1"
SERVERS = ("master", "volume", "filer", "s3")


class Seaweed:
    """It stalls writes for its first 15 seconds, which entering waits out, so share one."""

    def __init__(self) -> None:
        self.folder = Path(tempfile.mkdtemp(prefix="headwater-seaweed-"))
        self._serial = itertools.count()
        names = [f"{server}.port{kind}" for server in SERVERS for kind in ("", ".grpc")]
        self._ports = {name: reserved_port() for name in names}
        self.port = self._ports["s3.port"]
        # For the program, and for any other client. No client may ask an instance's metadata service.
        self.env = {
            "AWS_ACCESS_KEY_ID": KEY_ID,
            "AWS_SECRET_ACCESS_KEY": SECRET,
            "AWS_REGION": REGION,
            "AWS_EC2_METADATA_DISABLED": "true",
        }

    def __enter__(self) -> Self:
        identity = {"name": "tests", "credentials": [{"accessKey": KEY_ID, "secretKey": SECRET}], "actions": ["Admin"]}
        (self.folder / "s3.json").write_text(json.dumps({"identities": [identity]}))
        options = self._ports | {
            "dir": ".",
            "ip": "127.0.0.1",
            "ip.bind": "127.0.0.1",
            "master.telemetry": "false",
            "master.raftHashicorp": "true",  # elects itself sooner
            "master.electionTimeout": "1s",
            "master.volumeSizeLimitMB": 1024,
            "volume.max": 64,
            "volume.minFreeSpace": 0,
            "filer.localSocket": "filer.sock",
            "s3.localSocket": "s3.sock",
            "s3.config": "s3.json",
            "s3.port.iceberg": 0,
        }
        command = ["weed", "-logdir=.", "server", "-s3", *(f"-{name}={value}" for name, value in options.items())]
        with (self.folder / "log").open("w") as log:
            self._process = subprocess.Popen(command, cwd=self.folder, stdout=log, stderr=log)
        try:
            self._await_writes()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self._process.kill()
        self._process.wait()
        shutil.rmtree(self.folder)
        for server in SERVERS:  # it has no option for where these go
            Path(f"/tmp/seaweedfs-{server}-grpc-{self._ports[f'{server}.port.grpc']}.sock").unlink(missing_ok=True)

    def _await_writes(self) -> None:
        with mock.patch.dict(os.environ, self.env):
            self.client = fs.S3FileSystem(
                access_key=KEY_ID,
                secret_key=SECRET,
                region=REGION,
                endpoint_override=f"127.0.0.1:{self.port}",
                scheme="http",
                allow_bucket_creation=True,
                allow_delayed_open=True,
                request_timeout=60,
                retry_strategy=fs.AwsStandardS3RetryStrategy(max_attempts=1),
            )
        deadline = time.monotonic() + 120
        while self._process.poll() is None and time.monotonic() < deadline:
            with contextlib.suppress(OSError):
                self.client.create_dir(BUCKET)
                for _ in range(3):  # the first may slip through before the stall
                    with self.client.open_output_stream(f"{BUCKET}/ready") as stream:
                        stream.write(b"ready")
                return
            time.sleep(0.2)
        raise RuntimeError("SeaweedFS did not start:\n" + (self.folder / "log").read_text()[-2000:])

    def url(self, prefix: str, port: int | None = None) -> str:
        return f"s3://{BUCKET}/{prefix}?endpoint_override=127.0.0.1:{port or self.port}&scheme=http&region={REGION}"

    def new_storage(self) -> str:
        """A value for `storage` that nothing has used."""
        return self.url(f"test{next(self._serial)}")

    def files(self, storage: str) -> fs.SubTreeFileSystem:
        """The objects of one store, by their names in it."""
        return fs.SubTreeFileSystem(BUCKET + urlsplit(storage).path, self.client)
