"""Starting the workbench on a port."""

import errno
import os
import secrets
import signal
import socket
import sys
import webbrowser
from collections.abc import Sequence
from contextlib import closing, suppress
from ipaddress import ip_address
from pathlib import Path

import uvicorn

from zeroc.errors import ZeroCError
from zeroc.files import check_writable
from zeroc.server.app import create_app
from zeroc.server.concept_file import read_concepts
from zeroc.server.jobs import Setup
from zeroc.server.workers import Workers


def serve(
    host: str,
    port: int,
    concepts: Path | None,
    models: Sequence[str],
    device: str,
    work: Path | None = None,
) -> None:
    """Serve until interrupted. `models` form one model, offered before the shipped ones.

    Port 0 takes any free port. The concept file need not exist yet, and nor need `work`,
    the folder in which the page keeps its documents and all that is done with them.
    """
    read_concepts(concepts)
    setup = Setup(tuple(models), concepts, device, work)
    if concepts and not concepts.exists():
        check_writable(concepts)
    setup.workshop.shelf.sweep()
    with _listen(host, port) as listener, closing(Workers(setup)) as workers:
        address, port = listener.getsockname()[:2]
        token = None if ip_address(address).is_loopback else secrets.token_urlsafe()
        app = create_app(workers, host, token)
        config = uvicorn.Config(app, log_level="warning", ws="none", timeout_graceful_shutdown=2)
        shown = "localhost" if address in ("0.0.0.0", "::") else address
        url = f"http://[{shown}]:{port}" if ":" in shown else f"http://{shown}:{port}"
        url += f"/?token={token}" if token else ""
        print(f"The ZeroC workbench is at {url} (Ctrl+C stops it)", flush=True)
        if sys.stdout.isatty() and _has_display():
            webbrowser.open(url)
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        server = uvicorn.Server(config)
        workers.is_ending = lambda: server.should_exit
        with suppress(KeyboardInterrupt):
            server.run([listener])


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family)
    except OverflowError as error:
        raise ZeroCError(f"port {port} is not between 0 and 65535") from error
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise ZeroCError(f"port {port} is in use; choose another with --port") from error
        reason = str(error.strerror).split(" (")[0]
        raise ZeroCError(f"cannot listen on {host}, port {port}: {reason}") from error
    # Connections inherit this. Without it, an answer's body waits 40 ms behind its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _has_display() -> bool:
    if sys.platform in ("darwin", "win32"):
        return "SSH_CONNECTION" not in os.environ
    return bool(os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"))
