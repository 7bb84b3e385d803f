"""The web server. It answers this computer alone, and only its own page."""

import errno
import json
import logging
import mimetypes
import os
import signal
import socket
import sys
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import Any
from urllib.parse import quote

import uvicorn
from pydantic import ValidationError
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import Headers, MutableHeaders
from starlette.requests import Request
from starlette.responses import FileResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from spacy_rrg.corpus.recordings import Clip
from spacy_rrg.editor.logic.store import StaleError
from spacy_rrg.editor.web.recording_calls import clip_of
from spacy_rrg.editor.web.session import CALLS, Download, Session
from spacy_rrg.errors import RRGError, explain
from spacy_rrg.inputs.limits import MAX_FILE_BYTES

HOST = "127.0.0.1"
DEFAULT_PORT = 8765
MAX_CALL_BYTES = 4 << 20
_ANY = ("state", "open_corpus")  # calls that a page may make when its corpus is no longer open
_HEADERS = {
    # Inline styles are those of the tables that are copied for Word.
    "Content-Security-Policy": "default-src 'self'; style-src 'self' 'unsafe-inline'; "
    "base-uri 'none'; form-action 'none'; object-src 'none'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}


def listen(port: int | None) -> socket.socket:
    """Port 0 is any free one. With no port, it is the usual one or else any."""
    if not 0 <= (port or 0) < 65536:
        raise RRGError(f"--port: {port} is not between 0 and 65535")
    try:
        return socket.create_server((HOST, DEFAULT_PORT if port is None else port))
    except OSError as error:
        if port is None:
            return listen(0)
        cause = "is in use" if error.errno == errno.EADDRINUSE else os.strerror(error.errno or 0)
        raise RRGError(f"port {port}: {cause}; name another with --port") from None


def make_server(session: Session, listener: socket.socket) -> uvicorn.Server:
    # Without this, each small answer waits 40 ms for the acknowledgement of its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    app = _own_page_only(_make_app(session), listener.getsockname()[1])
    options: dict[str, Any] = {"log_level": logging.ERROR, "timeout_graceful_shutdown": 3}
    config = uvicorn.Config(app, lifespan="off", ws="none", proxy_headers=False, **options)
    return uvicorn.Server(config)


def serve(session: Session, listener: socket.socket) -> None:
    """Answer until the process is interrupted."""
    sys.setswitchinterval(0.0005)  # a save passes between threads while the index is being built
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that a training is stopped too
    make_server(session, listener).run([listener])


def _json(value: object, status: int = 200) -> Response:
    return Response(json.dumps(value), status, media_type="application/json")


def _own_page_only(app: ASGIApp, port: int) -> ASGIApp:
    """Refuse other sites, also those that have pointed a name of their own at this computer."""
    hosts = {name + (f":{port}" if port != 80 else "") for name in (HOST, "localhost")}

    async def guarded(scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        headers = Headers(scope=scope)
        host = headers.get("host", "").lower()
        is_link = scope["path"] == "/" and headers.get("sec-fetch-mode") == "navigate"
        allowed = (
            host in hosts
            and headers.get("origin") in (None, f"http://{host}")
            and (is_link or headers.get("sec-fetch-site") in (None, "none", "same-origin"))
        )
        answer = app if allowed else _json({"error": "Only the editor's own page may ask."}, 403)
        await answer(scope, receive, send_with_headers)

    return guarded


def _make_app(session: Session) -> Starlette:
    for module in sorted(Path(__file__).parent.glob("*_calls.py")):  # each adds to CALLS
        import_module(f"{__package__}.{module.stem}")

    def answer(request: Request, work: Callable[[], Any]) -> Response:
        try:
            meant = request.query_params.get("corpus")
            elsewhere = request.query_params.get("folder", session.place) != session.place
            has_gone = meant and (meant != session.corpus or elsewhere)
            if has_gone and request.path_params.get("name") not in _ANY:
                raise RRGError(f"{meant} is no longer open. Reload this page.")
            result = work()
        except ValidationError as error:
            fault = error.errors()[0]
            return _json({"error": f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}"}, 400)
        except RRGError as error:
            status = 409 if isinstance(error, StaleError) else 400
            return _json({"error": session.worded(str(error))}, status)
        except OSError as error:
            return _json({"error": f"Nothing was changed. {explain(error)}"}, 507)
        if isinstance(result, Clip):
            return FileResponse(result.path, media_type=result.media_type)  # it serves ranges
        if isinstance(result, Download):
            said = "\n".join(map(session.worded, result.warnings))
            headers = {"X-File-Name": quote(result.name), "X-Warnings": quote(said[:2000])}
            return Response(result.content, 200, headers, "application/octet-stream")
        return _json(result)

    async def on_call(request: Request) -> Response:
        function = CALLS.get(request.path_params["name"])
        if refusal := _refusal(request, function, "application/json", MAX_CALL_BYTES):
            return refusal
        try:
            values = json.loads(await request.body())
        except ValueError, RecursionError:
            values = None
        if not function or not isinstance(values, dict):
            return _json({"error": "A call is a JSON object."}, 400)
        return await run_in_threadpool(answer, request, lambda: function(session, **values))

    async def on_upload(request: Request) -> Response:
        add = session.uploads.add
        if refusal := _refusal(request, add, "application/octet-stream", MAX_FILE_BYTES):
            return refusal
        batch, name = (request.query_params.get(key, "") for key in ("batch", "name"))
        content = await request.body()
        return await run_in_threadpool(answer, request, lambda: add(batch, name, content))

    def on_recording(request: Request) -> Response:
        """The page names a sentence, never a file."""

        def clip() -> Clip:
            if found := clip_of(session, request.query_params.get("id", "")):
                return found
            raise RRGError("The recording of this sentence is not on this computer.")

        return answer(request, clip)

    # Windows takes these from its registry, where they are often wrong.
    for suffix, kind in {
        "js": "text/javascript",
        "css": "text/css",
        "svg": "image/svg+xml",
    }.items():
        mimetypes.add_type(kind, f".{suffix}")
    return Starlette(
        routes=[
            Route("/api/{name}", on_call, methods=["POST"]),
            Route("/upload", on_upload, methods=["POST"]),
            Route("/recording", on_recording),
            Mount("/", StaticFiles(directory=Path(__file__).parent / "static", html=True)),
        ]
    )


def _refusal(request: Request, function: object, kind: str, limit: int) -> Response | None:
    length = request.headers.get("content-length", "")
    if function is None:
        return _json({"error": "There is no such call."}, 404)
    if request.headers.get("content-type", "").partition(";")[0] != kind:  # no form can send it
        return _json({"error": f"Send {kind}."}, 415)
    if not length.isdigit() or int(length) > limit or "transfer-encoding" in request.headers:
        return _json({"error": f"The editor takes at most {limit >> 20:,} MB at a time."}, 413)
    return None
