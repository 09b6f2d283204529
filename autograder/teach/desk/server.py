"""The desk's HTTP side. A marker's link is their only credential, so there is no cookie to ride."""

import asyncio
import hmac
import ipaddress
import traceback
from collections.abc import Mapping
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from tornado import web

from autograder.errors import Refusal
from autograder.teach.desk.answers import Answers
from autograder.teach.desk.desk import Desk, Request, Screen, render
from autograder.teach.desk.reviews import Reviews
from autograder.teach.desk.weighing import weigh
from autograder.teach.gradebook.by_hand.rubric import Conflict
from autograder.teach.reports.pages import comment

STATIC = Path(__file__).with_name("static")
HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; connect-src 'self'; "
    "style-src 'self' 'unsafe-inline'; img-src data:; font-src data:; base-uri 'none'; "
    "form-action 'none'; frame-ancestors 'none'",
    "Referrer-Policy": "no-referrer",  # a link in an answer must not be told the marker's
    "X-Content-Type-Options": "nosniff",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-store",
}


def application(desk: Desk, markers: Mapping[str, str], host: str) -> web.Application:
    """`markers` gives each one's key."""
    routes: Any = [
        (r"/(desk\.(?:css|js))", web.StaticFileHandler, {"path": STATIC}),
        (r"/([\w-]*)/?(\w*)", Handler, {"desk": desk, "markers": markers, "host": host}),
    ]
    return web.Application(routes, log_function=lambda _: None)  # the log would hold the keys


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


class Handler(web.RequestHandler):
    """Requests are served one at a time, each with one transaction at most open."""

    def initialize(self, desk: Desk, markers: Mapping[str, str], host: str) -> None:
        self.desk, self.markers, self.is_local = desk, markers, is_loopback(host)

    def set_default_headers(self) -> None:
        for name, value in HEADERS.items():
            self.set_header(name, value)

    def prepare(self) -> None:
        key = self.path_args[0].encode()
        known = [
            name for name, own in self.markers.items() if hmac.compare_digest(own.encode(), key)
        ]
        # Another site's name can be made to point at this machine.
        is_rebound = self.is_local and not is_loopback(self.request.host_name.strip("[]"))
        if not known or is_rebound:
            self.set_status(403)
            raise web.Finish("Open the whole link that `autograder mark` printed for you.")
        self.marker = known[0]

    def get(self, key: str, action: str) -> None:
        if not self.request.path.endswith("/") or action:
            return self.redirect(f"/{key}/")
        self.write(render("desk", marker=self.marker))
        return None

    async def post(self, key: str, action: str) -> None:
        # No other site's page can send this header, since we allow no request across origins.
        tab, origin = self.request.headers.get("X-Tab"), self.request.headers.get("Origin")
        if not tab or (origin and urlsplit(origin).netloc != self.request.host):
            raise web.HTTPError(403)
        fields = {name: self.get_body_arguments(name) for name in self.request.body_arguments}
        files = {file.filename: file.body for file in self.request.files.get("notebook", [])}
        request = Request(self.desk.seats.of(self.marker, tab[:40]), fields, files)
        try:
            await self._act(action, request)
        except (Refusal, OSError) as error:
            self.set_status(409 if isinstance(error, Conflict) else 400)
            self.write({"error": str(error)})

    async def _act(self, action: str, request: Request) -> None:
        desk, seat, undos = self.desk, request.seat, self.desk.seats.undos[self.marker]
        match action:
            case "here":
                self.write({})
            case "leave":
                seat.queue = seat.holding = ""
            case "show":
                self.write(self._screen(request))
            case "notebook":
                self.write(self._queue(request).notebook())
            case "save":
                place, told = self._queue(request).save()
                self._saved(request.to(place | {n: request[n] for n in ("step", "brief")}), told)
            case "rubric":
                place, told = Answers(desk, request).edit()
                self._saved(request.to(place), told)
            case "weigh":
                self._saved(request.to({}), weigh(desk, request))
            case "undo":
                if not undos:
                    raise Refusal("There is nothing to undo.")
                try:
                    place = undos[-1]()
                except Conflict:  # that one never can be, but a busy gradebook will pass
                    undos.pop()
                    raise
                undos.pop()
                self._saved(request.to(place), "Undone.")
            case "preview":
                self.write({"html": comment(request.comment)})
            case "file":
                name, data = Reviews(desk, request).file()
                self.set_header("Content-Type", "application/octet-stream")
                self.set_header("X-Name", name)
                self.write(data)
            case "replace":
                reviews = Reviews(desk, request)
                told = await asyncio.to_thread(reviews.replace, *reviews.replacement())
                undos.clear()  # or an undo would seem to be of this
                self._saved(request.to(reviews.here), told)
            case _:
                raise web.HTTPError(404)

    def _saved(self, request: Request, told: str) -> None:
        """A failure to show the next screen must not pass for a failure to save."""
        try:
            screen = self._screen(request)
        except (Refusal, OSError) as error:
            screen = {"told": str(error)}
        self.write(screen | {"told": f"{told} {screen.get('told', '')}".strip()})

    def _screen(self, request: Request) -> Screen:
        is_queue = request["question"] or request["reviews"]
        if is_queue and (screen := self._queue(request).show()):
            return screen
        with self.desk.ledger.reading():
            screen = self.desk.overview(request)
        return screen | ({"told": "That is all that is free to mark there."} if is_queue else {})

    def _queue(self, request: Request) -> Answers | Reviews:
        return (Reviews if request["reviews"] else Answers)(self.desk, request)

    def log_exception(self, kind: Any, error: Any, trace: Any) -> None:
        if not isinstance(error, web.HTTPError):
            traceback.print_exception(error)  # Tornado's own line would show the marker's key
