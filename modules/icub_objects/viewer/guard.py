"""Who may use the page: this machine's browser or a token's holder, and never another site."""

import ipaddress
import secrets
from collections.abc import Awaitable, Callable

from aiohttp import web

_COOKIE = "icub-objects-token"
HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' blob: data:;"
    " frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-store",  # a forgotten picture must not live on in the browser
}

type Handler = Callable[[web.Request], Awaitable[web.StreamResponse]]


def is_loopback(host: str | None) -> bool:
    try:
        return host == "localhost" or ipaddress.ip_address(host or "").is_loopback
    except ValueError:
        return False


def guard(token: str) -> Callable:
    """Middleware. With no token, only loopback names are served, which defeats DNS rebinding."""

    @web.middleware
    async def check(request: web.Request, handler: Handler) -> web.StreamResponse:
        offered = request.query.get("token") or request.cookies.get(_COOKIE, "")
        if token and not secrets.compare_digest(offered.encode(errors="replace"), token.encode()):
            raise web.HTTPForbidden(
                text="Open the address that objectViewer gives, with its token."
            )
        if not token and not is_loopback(request.url.host):
            raise web.HTTPForbidden(text="Open this page as localhost.")
        if request.path != "/":
            # Another port of this host is "same-site", and is another program's page all the same.
            elsewhere = request.headers.get("Sec-Fetch-Site", "none") not in ("same-origin", "none")
            origin = request.headers.get("Origin", f"//{request.host}")
            form = request.method == "POST" and request.content_type != "application/json"
            if elsewhere or form or origin.partition("//")[2] != request.host:
                raise web.HTTPForbidden(text="Only the page itself may ask for this.")
        response = await handler(request)
        if token and "token" in request.query:
            response.set_cookie(_COOKIE, token, httponly=True, samesite="Strict")
        return response

    return check
