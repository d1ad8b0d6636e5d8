"""Runs `lapse diff` on nodes a and b, through relays that give sets a type's name that it cannot know."""

import os
import select
import socket
import subprocess
import sys
import threading
from urllib.parse import urlsplit


def relay(listener: socket.socket, port: int) -> None:
    client, node = listener.accept()[0], socket.create_connection(("127.0.0.1", port))
    while data := (ready := select.select([client, node], [], [])[0][0]).recv(1 << 16):
        (node if ready is client else client).sendall(data.replace(b"+set\r\n", b"+bag\r\n"))


def disguise(url: str) -> str:
    listener, port = socket.create_server(("127.0.0.1", 0)), urlsplit(url).port
    threading.Thread(target=relay, args=(listener, port), daemon=True).start()
    return f"{url.removesuffix(str(port))}{listener.getsockname()[1]}"


sys.exit(subprocess.call(["lapse", "diff", *(disguise(os.environ[f"LAPSE_NODE_{node}"]) for node in "AB")]))
