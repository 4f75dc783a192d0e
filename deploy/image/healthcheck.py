"""Exits 0 if the worker in this container answers /healthz with 200. The image has no curl."""

import os
import sys
from http import HTTPStatus
from http.client import HTTPConnection

_LOOPBACK = {"0.0.0.0": "127.0.0.1", "::": "::1"}

if __name__ == "__main__":
    host = os.environ.get("EVSUM_HTTP_HOST") or "127.0.0.1"
    connection = HTTPConnection(_LOOPBACK.get(host, host), int(os.environ.get("EVSUM_HTTP_PORT") or 9464))
    connection.request("GET", "/healthz")
    sys.exit(connection.getresponse().status != HTTPStatus.OK)
