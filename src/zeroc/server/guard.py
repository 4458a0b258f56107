"""What every request passes first: its Host, its Origin, its token and its size."""

from secrets import compare_digest
from typing import final

from starlette.datastructures import Headers, MutableHeaders
from starlette.requests import Request
from starlette.responses import JSONResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from zeroc.limits import PROJECT_BYTES
from zeroc.server import limits

_LOOPBACK = ("localhost", "127.0.0.1", "[::1]")
_HEADERS = {
    "content-security-policy": "default-src 'self'; img-src 'self' data: blob:; base-uri 'none';"
    " form-action 'none'; frame-ancestors 'none'",
    "x-content-type-options": "nosniff",
    "cache-control": "no-cache",
}


def refusal(status: int, line: str) -> JSONResponse:
    return JSONResponse({"error": line.encode(errors="replace").decode()}, status)


@final
class Guard:
    """Keeps other sites' pages out, whether they call this address or rebind their own to it."""

    def __init__(self, app: ASGIApp, host: str, token: str | None = None) -> None:
        self._app, self._host, self._token = app, host.lower(), token

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        answer = self._refusal(scope) or self._login(Request(scope)) or self._app
        await answer(scope, receive, send_with_headers)

    def _refusal(self, scope: Scope) -> JSONResponse | None:
        headers = Headers(scope=scope)
        host = headers.get("host", "").lower()
        name, _, port = host.rpartition(":")
        reached = scope["server"][0]
        if (name if port.isdecimal() else host) not in (
            *_LOOPBACK,
            self._host,
            reached,
            f"[{reached}]",
        ):
            return refusal(403, f"the Host {host!r} is not this server's address")
        if headers.get("origin", f"http://{host}").lower() != f"http://{host}":
            return refusal(403, "only the workbench's own page may call it from a browser")
        if "transfer-encoding" in headers:
            return refusal(411, "a request must state its Content-Length")
        uploads = {"/page/documents": limits.DOCUMENT_BYTES, "/page/archives": PROJECT_BYTES}
        most = uploads.get(scope["path"], limits.REQUEST_BYTES)
        if int(headers.get("content-length", 0)) > most:
            return refusal(413, f"the request is larger than the limit of {most >> 20} MB")
        return None

    def _login(self, request: Request) -> Response | None:
        """The token in the printed link becomes a cookie. A program sends it as a bearer."""
        if (token := self._token) is None:
            return None

        def is_right(given: str | None) -> bool:
            return compare_digest((given or "").encode(errors="replace"), token.encode())

        cookie = f"zeroc-{request.scope['server'][1]}"  # A host's ports share their cookies.
        if request.method == "GET" and is_right(request.query_params.get("token")):
            answer = RedirectResponse("/", 303)
            answer.set_cookie(cookie, token, httponly=True, samesite="lax")
            return answer
        bearer = request.headers.get("authorization", "").removeprefix("Bearer ")
        if is_right(request.cookies.get(cookie)) or is_right(bearer):
            return None
        return refusal(403, "the token is missing or wrong; open the link that zeroc serve printed")
