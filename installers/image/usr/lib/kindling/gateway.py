"""Serves the display and one folder to a browser. Every address begins with a secret that is new at each start.

gateway.py ADDRESS PORT SESSION_FOLDER DOCUMENTS_FOLDER
"""

import asyncio
import contextlib
import itertools
import os
import secrets
import socket
import sys
import tempfile
from collections.abc import Awaitable, Callable
from pathlib import Path

from aiohttp import web

PAGE = Path(__file__).parent / "page"
MOST_LISTED_FILES = 1000
CHUNK_BYTES = 1 << 16
HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": (
        "default-src 'self'; img-src 'self' data:; connect-src 'self' ws:; frame-ancestors 'none'"
    ),
    "Referrer-Policy": "no-referrer",  # the address is the secret
    "X-Content-Type-Options": "nosniff",
}


class Gateway:
    def __init__(self, session: Path, documents: Path) -> None:
        self.secret = secrets.token_urlsafe(24)
        self.session = session
        self.documents = documents.resolve()

    def application(self) -> web.Application:
        async def guard(
            request: web.Request, handler: Callable[[web.Request], Awaitable[web.Response]]
        ) -> web.Response:
            if not secrets.compare_digest(
                request.raw_path.split("/")[1].encode(errors="replace"), self.secret.encode()
            ):
                raise web.HTTPForbidden(
                    text="Open the link that Kindling printed when it started. It is new each time."
                )
            return await handler(request)

        async def add_headers(_request: web.Request, response: web.Response) -> None:
            response.headers.update(HEADERS)

        application = web.Application(middlewares=[web.middleware(guard)])
        application.on_response_prepare.append(add_headers)
        base = f"/{self.secret}/"
        application.add_routes(
            [
                web.get(base, self.index),
                web.get(base + "display", self.relay_display),
                web.get(base + "link", self.take_link),
                web.get(base + "files", self.list_files),
                web.get(base + "files/{name:.+}", self.download),
                web.put(base + "files/{name:.+}", self.upload),
                web.static(base + "page", PAGE),
                web.static(base + "novnc", "/usr/share/novnc"),
            ]
        )
        return application

    async def index(self, _request: web.Request) -> web.FileResponse:
        return web.FileResponse(PAGE / "index.html")

    async def relay_display(self, request: web.Request) -> web.WebSocketResponse:
        browser = web.WebSocketResponse(max_msg_size=0)
        await browser.prepare(request)
        reader, writer = await asyncio.open_unix_connection(self.session / "vnc")

        async def send_to_browser() -> None:
            with contextlib.suppress(ConnectionError):
                while chunk := await reader.read(CHUNK_BYTES):
                    await browser.send_bytes(chunk)
            await browser.close()

        sending = asyncio.create_task(send_to_browser())
        try:
            async for message in browser:
                if message.type == web.WSMsgType.BINARY:
                    writer.write(message.data)
                    await writer.drain()
        finally:
            sending.cancel()
            writer.close()
        return browser

    async def take_link(self, _request: web.Request) -> web.Response:
        """What the window has asked to open since the last call, if anything."""
        file = self.session / "link"
        link = file.read_text(encoding="utf-8") if file.exists() else ""
        file.unlink(missing_ok=True)
        return web.Response(text=link)

    def path_of(self, request: web.Request) -> Path:
        path: Path = (self.documents / request.match_info["name"]).resolve()
        if self.documents not in path.parents:
            raise web.HTTPForbidden(text=f"That is not in {self.documents}.")
        return path

    async def list_files(self, _request: web.Request) -> web.Response:
        names = []
        for folder, folders, files in os.walk(self.documents):
            folders[:] = [name for name in folders if not name.startswith((".", "__pycache__"))]
            names += [str(Path(folder, name).relative_to(self.documents)) for name in files if name[0] != "."]
            if len(names) > MOST_LISTED_FILES:
                break
        listing = {"folder": str(self.documents), "names": sorted(names)[:MOST_LISTED_FILES]}
        return web.json_response({**listing, "has_more": len(names) > MOST_LISTED_FILES})

    async def download(self, request: web.Request) -> web.FileResponse:
        """As an attachment, so that a page among the files never runs with the secret in its address."""
        path = self.path_of(request)
        if not path.is_file():
            raise web.HTTPNotFound(text="There is no such file.")
        return web.FileResponse(
            path, headers={"Content-Disposition": "attachment", "Content-Type": "application/octet-stream"}
        )

    async def upload(self, request: web.Request) -> web.Response:
        """Replaces no file: a second train.py becomes train-2.py. Answers with the name that it got."""
        wanted = self.path_of(request)
        try:
            wanted.parent.mkdir(parents=True, exist_ok=True)
            with tempfile.NamedTemporaryFile(dir=wanted.parent, prefix=".", delete=False) as file:
                unfinished = Path(file.name)
                try:
                    async for chunk in request.content.iter_chunked(CHUNK_BYTES):
                        file.write(chunk)
                    file.flush()
                    others = (wanted.with_stem(f"{wanted.stem}-{number}") for number in itertools.count(2))
                    path = next(path for path in itertools.chain([wanted], others) if not path.exists())
                    unfinished.rename(path)
                finally:
                    unfinished.unlink(missing_ok=True)
        except OSError as error:
            raise web.HTTPInsufficientStorage(text=f"Cannot save {wanted.name}: {error.strerror}.") from None
        return web.Response(text=str(path.relative_to(self.documents)))


def main() -> None:
    address, port, session, documents = sys.argv[1:]
    gateway = Gateway(Path(session), Path(documents))
    try:
        listener = socket.create_server((address, int(port)))
    except (OSError, ValueError, OverflowError) as error:
        sys.exit(f"Cannot listen on port {port}: {error}. Set KINDLING_PORT to another, or to 0 for any free one.")
    link = f"http://127.0.0.1:{listener.getsockname()[1]}/{gateway.secret}/"
    print(
        f"Open this link in your browser, and keep it to yourself:\n\n    {link}\n\nCtrl+C stops Kindling.", flush=True
    )
    web.run_app(gateway.application(), sock=listener, print=None, access_log=None, shutdown_timeout=1)


if __name__ == "__main__":
    main()
