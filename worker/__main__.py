"""`python -m evsum_worker`."""

from .cli import app

app(prog_name="evsum-worker")
