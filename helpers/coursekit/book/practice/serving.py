"""Showing a book to this computer alone, since a browser runs no Python for a page on disk."""

from http import HTTPStatus
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from coursekit import CourseError
from coursekit.book.practice.runtime import digest


class BookServer(ThreadingHTTPServer):
    """A browser keeps answers by address, so each folder has its own, the same every time."""

    def __init__(self, folder: Path, port: int) -> None:
        self.folder = folder.resolve()
        self.prefix = f"/{digest(bytes(self.folder))[:8]}/"
        try:
            super().__init__(("127.0.0.1", port), _Handler)
        except OSError as error:
            raise CourseError(
                f"Port {port} cannot be used ({error.strerror}). Choose another with --port."
            ) from None
        self.address = f"http://127.0.0.1:{self.server_port}{self.prefix}"

    def server_bind(self) -> None:
        # On Windows, reuse would let two servers share a port.
        self.allow_reuse_address = self.folder.drive == ""
        super().server_bind()

    def handle_error(self, *_: Any) -> None:
        """A reader who leaves a page breaks its connections."""


class _Handler(SimpleHTTPRequestHandler):
    server: BookServer

    def __init__(self, request: Any, client: Any, server: BookServer) -> None:
        # Windows may have any type on record for these, and a browser insists on the right one.
        self.extensions_map = {".js": "text/javascript", ".css": "text/css", ".html": "text/html"}
        super().__init__(request, client, server, directory=server.folder)

    def send_head(self) -> Any:
        if self.path.startswith(self.server.prefix):
            return super().send_head()
        if self.path != "/":
            return self.send_error(HTTPStatus.NOT_FOUND)
        self.send_response(HTTPStatus.FOUND)
        self.send_header("Location", self.server.prefix)
        return self.end_headers()

    def translate_path(self, path: str) -> str:
        return super().translate_path(path.replace(self.server.prefix, "/", 1))

    def end_headers(self) -> None:
        self.send_header("Cache-Control", "no-cache")  # the next build must show
        super().end_headers()

    def log_message(self, *_: Any) -> None:
        pass
