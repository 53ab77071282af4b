"""Serving the marking page to this computer alone, under a secret address."""

import json
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Lock
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from coursekit import CourseError
from coursekit.grading.desk.questions import Desk
from coursekit.grading.run import graded_class
from coursekit.slides.page import MATHJAX
from wordspace.language import tr
from wordspace.support.locations import chinese_font

_STATIC = Path(__file__).parent / "static"
_FILES = {
    "page.js": ("text/javascript", _STATIC / "page.js"),
    "page.css": ("text/css", _STATIC / "page.css"),
    "mathjax.js": ("text/javascript", MATHJAX / "tex-svg-full.js"),
    "chinese.font": ("font/otf", chinese_font()),
}
_POLICY = (
    "default-src 'none'; script-src 'self'; connect-src 'self'; font-src 'self'; img-src data:; "
    "style-src 'self' 'unsafe-inline'; frame-ancestors 'none'; form-action 'none'"
)
_PAGES = Environment(
    loader=PackageLoader(__package__, "static"), autoescape=True, undefined=StrictUndefined
)


class MarkingServer(ThreadingHTTPServer):
    def __init__(self, desk: Desk, *, anonymous: bool) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.desk, self.anonymous, self.lock = desk, anonymous, Lock()
        self.token = secrets.token_urlsafe(24)
        self.address = f"http://127.0.0.1:{self.server_port}/{self.token}/"


@contextmanager
def marking(folder: Path, *, anonymous: bool = False) -> Iterator[MarkingServer]:
    """When it closes, the folder's outputs are written anew with the marks."""
    with graded_class(folder) as (book, sheet, lang):
        with MarkingServer(Desk(book, sheet, lang), anonymous=anonymous) as server:
            book.folder.withdraw()  # a stop in mid-marking must leave no old score standing
            yield server
        with server.lock:
            book.read_decisions()
            book.save()
            book.publish(lang)


class _Handler(BaseHTTPRequestHandler):
    server: MarkingServer

    def do_GET(self) -> None:
        name, desk = self._asked(), self.server.desk
        if name == "":
            page = _PAGES.get_template("page.html").render(
                desk=desk, anonymous=self.server.anonymous, tr=partial(tr, lang=desk.lang)
            )
            self._send("text/html; charset=utf-8", page.encode())
        elif name in _FILES:
            self._send(_FILES[name][0], _FILES[name][1].read_bytes())
        else:
            self.send_error(HTTPStatus.NOT_FOUND)

    def do_POST(self) -> None:
        if (name := self._asked()) not in ("question", "marks", "decide", "restore", "finish"):
            return self.send_error(HTTPStatus.NOT_FOUND)
        arguments = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        try:
            with self.server.lock:
                # Finishing first checks that the file can be read.
                reply = getattr(self.server.desk, name.replace("finish", "marks"))(**arguments)
        except (CourseError, OSError) as error:
            reply = {"error": str(error)}
        self._send("application/json", json.dumps(reply).encode())
        if name == "finish" and "error" not in reply:
            self.server.shutdown()

    def _asked(self) -> str | None:
        token, slash, name = self.path[1:].partition("/")
        is_ours = secrets.compare_digest(token.encode(), self.server.token.encode())
        return name if is_ours and slash else None

    def _send(self, kind: str, content: bytes) -> None:
        self.send_response(HTTPStatus.OK)
        self.send_header("Content-Type", kind)
        self.send_header("Content-Length", str(len(content)))
        self.send_header("Content-Security-Policy", _POLICY)
        self.send_header("Cache-Control", "no-store")
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *_: Any) -> None:
        """The address is a secret."""
