"""The server through which browsers join. It runs in a thread of its own, and knows nothing of the game."""

import asyncio
import ipaddress
import json
import logging
import secrets
import socket
import threading
import time
from collections import deque
from contextlib import suppress
from http import HTTPStatus
from pathlib import Path
from typing import Annotated, Literal

import psutil
from PIL import Image
from pydantic import Field, ValidationError
from websockets.asyncio.server import ServerConnection, serve
from websockets.datastructures import Headers
from websockets.exceptions import ConnectionClosed
from websockets.frames import CloseCode
from websockets.http11 import Request, Response

from sim.errors import TeeterError
from sim.files.tables import Number, Table
from sim.files.writing import encoded
from sim.window import sound
from sim.window.preferences import LONGEST_NAME

MOST_GUESTS = 4
LARGEST_MESSAGE = 1024
"""In bytes: five times the longest that the page sends."""

MOST_MESSAGES = 500
"""In a second, from one browser: twice what a fast screen's pointer and its pictures need."""

GREETING = 5.0
SILENCE = 4.0
"""A browser has so long (s) to say who it is, and to answer a ping."""

AHEAD = 2
"""At most so many pictures are on their way to a browser. A slow one thus gets fewer, and none is ever stale."""

QUALITY = 78

REFUSED = 4000
"""The code with which a connection is closed, if the page should not try again."""

PAGE = Path(__file__).with_name("page.html")
POLICY = (
    "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:; connect-src 'self';"
    " frame-ancestors 'none'"
)

Share = Annotated[Number, Field(ge=-1, le=2)]
Length = Annotated[Number, Field(ge=50, le=20_000)]
Word = Annotated[str, Field(max_length=64)]


class Message(Table):
    """From the page."""

    kind: Literal[
        "hello", "size", "seen", "name", "move", "press", "release", "lift", "pinch", "down", "up", "text", "away"
    ]
    at: tuple[Share, Share] = (0, 0)
    """The pointer, as shares of the picture's width and height."""
    size: tuple[Length, Length] = (800, 600)
    """Of the page, in CSS pixels."""
    pinch: tuple[Annotated[Number, Field(ge=-360, le=360)], Annotated[Number, Field(ge=-50, le=50)]] = (0, 0)
    """In degrees, and in notches of a wheel."""
    word: Word = ""
    """A name, a key, a mouse button or a letter. In a greeting, the token that this tab was given."""
    earlier: Word = ""
    """In a greeting, the token that the browser was last given."""


class Browser:
    """Somebody who has joined. It outlasts their connection, so that they can come back."""

    def __init__(self, usual_name: str, *, is_host: bool) -> None:
        self.token = secrets.token_urlsafe(16)
        self.is_host = is_host
        self.usual_name = usual_name
        self.given_name = ""
        self.plays = True
        """Or only watches."""
        self.size = (800.0, 600.0)
        self.inbox: deque[Message] = deque(maxlen=2 * MOST_MESSAGES)
        self.connection: ServerConnection | None = None
        self.outbox: asyncio.Queue[tuple[Image.Image, dict[str, object]]] = asyncio.Queue()
        self.sent = 0
        self.seen = 0
        """Pictures, on this connection. One thread counts each."""

    @property
    def name(self) -> str:
        return self.given_name or self.usual_name

    @property
    def is_connected(self) -> bool:
        return self.connection is not None

    @property
    def wants_picture(self) -> bool:
        return self.is_connected and self.sent - self.seen < AHEAD and self.outbox.empty()


class Server:
    def __init__(self, host: str = "", port: int = 0, *, has_screen: bool = True) -> None:
        """By default it listens on this machine's own network. Without a screen, the first browser is the host."""
        self.host = host or own_address()
        self.browsers: list[Browser] = []
        self._has_screen = has_screen
        self._secrets = [secrets.token_urlsafe(16)]
        """Only the last lets anyone new in."""
        try:
            family = socket.AF_INET6 if ":" in self.host else socket.AF_INET
            self._socket = socket.create_server((self.host, port), family=family)
        except (OSError, ValueError) as error:
            advice = "Give an address of this machine and a free port, or port 0 for any."
            raise TeeterError(f"cannot listen on {self.host}:{port} ({error}). {advice}") from None
        self.port = self._socket.getsockname()[1]
        self._loop = asyncio.new_event_loop()
        self._closing = asyncio.Event()
        self._thread = threading.Thread(target=self._loop.run_until_complete, args=[self._serve()], daemon=True)
        self._thread.start()

    # For the game's thread

    @property
    def link(self) -> str:
        host = own_address() if self.host in ("0.0.0.0", "::") else self.host
        return f"http://{f'[{host}]' if ':' in host else host}:{self.port}/{self._secrets[-1]}/"

    def show(self, browser: Browser, picture: Image.Image, sounds: dict[str, float], *, is_waiting: bool) -> None:
        """A guest who is only waiting can give a name."""
        browser.sent += 1
        self._loop.call_soon_threadsafe(browser.outbox.put_nowait, (picture, {"play": sounds, "waiting": is_waiting}))

    def send_away(self, browser: Browser) -> None:
        """The link changes, or they could simply come back."""
        self._secrets.append(secrets.token_urlsafe(16))
        self.browsers.remove(browser)
        if connection := browser.connection:
            asyncio.run_coroutine_threadsafe(connection.close(REFUSED, "The host has sent you away."), self._loop)

    def close(self) -> None:
        self._loop.call_soon_threadsafe(self._closing.set)
        self._thread.join(1)

    # In its own

    async def _serve(self) -> None:
        quiet = logging.Logger("websockets", logging.CRITICAL)  # Any stranger could otherwise fill the terminal.
        async with serve(
            self._attend,
            sock=self._socket,
            process_request=self._answer,
            max_size=LARGEST_MESSAGE,
            compression=None,
            open_timeout=GREETING,
            ping_interval=SILENCE / 2,
            ping_timeout=SILENCE,
            close_timeout=0.5,
            server_header=None,
            logger=quiet,
        ) as server:
            await self._closing.wait()
            goodbyes = [connection.close(REFUSED, "The game has ended.") for connection in server.connections]
            await asyncio.gather(*goodbyes)

    def _answer(self, connection: ServerConnection, request: Request) -> Response | None:
        """None lets it become a WebSocket."""
        secret, _, rest = request.path.partition("?")[0].removeprefix("/").partition("/")
        if not any(_is_same(secret, known) for known in self._secrets):
            return connection.respond(
                HTTPStatus.NOT_FOUND, "This link is not right, or no longer. Ask for a new one.\n"
            )
        if rest == "socket":
            own = [f"{scheme}://{host}" for scheme in ("http", "https") for host in request.headers.get_all("Host")]
            is_own = all(origin in own for origin in request.headers.get_all("Origin"))
            return None if is_own else connection.respond(HTTPStatus.FORBIDDEN, "Another site's page cannot join.\n")
        if rest in sound.SOUNDS:
            return _file("audio/wav", sound.wav(rest))
        return _file("text/html; charset=utf-8", PAGE.read_bytes())

    async def _attend(self, connection: ServerConnection) -> None:
        try:
            hello = Message.model_validate_json(await asyncio.wait_for(connection.recv(), GREETING))
            await self._talk(connection, self._admit(connection, hello), hello)
        except TeeterError as error:
            await connection.close(REFUSED, str(error))
        except (ValidationError, TimeoutError):
            await connection.close(CloseCode.POLICY_VIOLATION, "That message is not understood.")
        except ConnectionClosed:
            pass

    def _admit(self, connection: ServerConnection, hello: Message) -> Browser:
        """In their own seat, or else in one that a guest has left, or else in a new one. The host's is theirs alone."""
        for browser in self.browsers:
            is_left = not browser.is_connected and _is_same(hello.earlier, browser.token)
            if is_left or _is_same(hello.word, browser.token):
                return browser
        if not (connection.request and connection.request.path.startswith(f"/{self._secrets[-1]}/")):
            raise TeeterError("This link is no longer right. Ask for a new one.")
        guests = [browser for browser in self.browsers if not browser.is_host]
        if left := next((guest for guest in guests if not guest.is_connected), None):
            left.token = secrets.token_urlsafe(16)
            return left
        if len(guests) == MOST_GUESTS:
            raise TeeterError(f"The table is full: it has room for {MOST_GUESTS} guests.")
        is_host = not (self._has_screen or self.browsers)
        names = (f"Guest {number}" for number in range(1, MOST_GUESTS + 1))
        name = next(name for name in names if name not in [guest.usual_name for guest in guests])
        self.browsers.append(browser := Browser("the host" if is_host else name, is_host=is_host))
        return browser

    async def _talk(self, connection: ServerConnection, browser: Browser, hello: Message) -> None:
        replaced = browser.connection
        browser.size = hello.size
        browser.outbox = asyncio.Queue()
        browser.seen = browser.sent
        browser.connection = connection
        sending = asyncio.create_task(_send(connection, browser))
        try:
            if replaced:
                await replaced.close(REFUSED, "The game goes on in another tab.")
            await _listen(connection, browser)
        finally:
            sending.cancel()
            if browser.connection is connection:
                browser.connection = None


async def _send(connection: ServerConnection, browser: Browser) -> None:
    outbox = browser.outbox
    with suppress(ConnectionClosed):
        await connection.send(json.dumps({"token": browser.token, "sounds": list(sound.SOUNDS)}))
        while True:
            picture, notes = await outbox.get()
            await connection.send(json.dumps(notes))
            await connection.send(await asyncio.to_thread(encoded, picture, "jpeg", quality=QUALITY))


async def _listen(connection: ServerConnection, browser: Browser) -> None:
    arrivals: deque[float] = deque(maxlen=MOST_MESSAGES)
    async for data in connection:
        arrivals.append(time.monotonic())
        if len(arrivals) == MOST_MESSAGES and arrivals[-1] - arrivals[0] < 1:
            raise TeeterError("That was too much at once.")
        message = Message.model_validate_json(data)
        if message.kind == "seen":
            browser.seen = min(browser.sent, browser.seen + 1)
        elif message.kind == "size":
            browser.size = message.size
        elif message.kind == "name":
            browser.given_name = "".join(filter(str.isprintable, message.word)).strip()[:LONGEST_NAME].strip()
        else:
            browser.inbox.append(message)


def _is_same(given: str, secret: str) -> bool:
    """It takes as long however much of the secret is right."""
    return secrets.compare_digest(given.encode(errors="replace"), secret.encode())


def _file(kind: str, body: bytes) -> Response:
    headers = {
        "Content-Type": kind,
        "Content-Length": str(len(body)),
        "Connection": "close",
        "Content-Security-Policy": POLICY,
        "Referrer-Policy": "no-referrer",
        "Cache-Control": "no-store",
    }
    return Response(HTTPStatus.OK, "OK", Headers(headers), body)


def own_address() -> str:
    """On a private network, and never one that the internet can reach. A home's is likeliest to begin with 192."""
    is_up = psutil.net_if_stats()
    found = [
        ipaddress.IPv4Address(each.address)
        for name, addresses in psutil.net_if_addrs().items()
        for each in addresses
        if each.family == socket.AF_INET and name in is_up and is_up[name].isup
    ]
    private = [
        address for address in found if address.is_private and not (address.is_loopback or address.is_link_local)
    ]
    return str(min(private, key=lambda address: (address.packed[0] != 192, address), default="127.0.0.1"))
