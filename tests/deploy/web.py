"""Requests to the servers that tests start."""

import urllib.request

from ..worker.apache_kafka import PATIENCE_SECONDS


def fetch(url, tls=None, **request):
    """Return the body of the answer. The request never goes through a proxy."""
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}), urllib.request.HTTPSHandler(context=tls))
    with opener.open(urllib.request.Request(url, **request), timeout=PATIENCE_SECONDS) as response:
        return response.read()
