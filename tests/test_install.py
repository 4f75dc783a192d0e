"""Installing as a user would, outside the checkout. `make test-install` runs this; it needs uv."""

import json
import os
import subprocess
from pathlib import Path

import pytest

from .articles import FLOOD

ROOT = Path(__file__).parents[1]
pytestmark = [pytest.mark.long, pytest.mark.timeout(1800)]


def run(*command, cwd, **more):
    env = {name: value for name, value in os.environ.items() if name not in ("PYTHONPATH", "VIRTUAL_ENV")}
    return subprocess.run(command, cwd=cwd, env=env, check=True, stdout=subprocess.PIPE, text=True, **more).stdout


@pytest.mark.parametrize(("source", "python"), [("wheel", "3.11"), ("git", "3.13")])
def test_the_main_job_runs_from_an_install(tmp_path, source, python):
    run("git", "clone", "--quiet", ROOT, "clone", cwd=tmp_path)
    if source == "wheel":
        run("uv", "build", "--wheel", "--out-dir", tmp_path, cwd=tmp_path / "clone")
    url = next(tmp_path.glob("*.whl")).as_uri() if source == "wheel" else f"git+{(tmp_path / 'clone').as_uri()}"
    run("uv", "venv", "--python", python, "env", cwd=tmp_path)
    run("uv", "pip", "install", "--python", "env", f"evsum[demo] @ {url}", cwd=tmp_path)
    printed = run("env/bin/evsum", "summarize", "--json", "--html", "why.html", cwd=tmp_path, input=FLOOD)
    assert json.loads(printed)["summary"].startswith("Floods killed three people")
    assert "Marlow Vale" in run("env/bin/evsum-worker", "demo", cwd=tmp_path)
