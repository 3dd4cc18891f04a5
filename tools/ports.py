"""Ports on loopback for the servers that tests and benchmarks start."""

import atexit
import socket


def reserved_port() -> int:
    """A port that the kernel gives to nobody else while this process lives, even while its server is down.

    Linux lets the server listen beside a socket that only binds, if both set SO_REUSEADDR.
    """
    holder = socket.socket()
    atexit.register(holder.close)
    holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    holder.bind(("127.0.0.1", 0))
    return int(holder.getsockname()[1])
