"""The real image, built by buildah and run by podman. Neither needs a daemon or a container registry."""

import json
import os
import shutil
import subprocess
import tempfile
import uuid
from pathlib import Path

from ..worker.pipeline import WorkerProcess

ROOT = Path(__file__).parents[2]
BASE = "localhost/evsum-test-base:bookworm"
IMAGE = "localhost/evsum-test"
# crun, the default, does not run on hosts that mount both versions of cgroups.
PODMAN = ("podman", "--runtime", "runc")
#: What the manifests ask of a container. podman's own ulimits are above the hard limits of some hosts.
CONFINED = (
    *("--read-only", "--read-only-tmpfs=false", "--cap-drop=all", "--security-opt=no-new-privileges"),
    *("--memory=512m", "--ulimit=nofile=1024", "--ulimit=nproc=4096", "--http-proxy=false", "--pull=never"),
)
TMP = "--tmpfs=/tmp:size=16m,mode=1777"


def output(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert done.returncode == 0, f"{command} exited {done.returncode}:\n{done.stdout}\n{done.stderr}"
    return done.stdout


def missing():
    tools = [tool for tool in ("buildah", "podman", "runc", "mmdebstrap") if not shutil.which(tool)]
    return tools or ([] if os.geteuid() == 0 else ["root"])


def download(*command):
    """Run a command that fetches packages, and once more if it fails, as a download may for no lasting reason."""
    try:
        output("nice", *command)
    except AssertionError:
        output("nice", *command)


def build_base():
    """Make a stand-in for the official Python image from Debian's packages, once for each machine."""
    if subprocess.run(["podman", "image", "exists", BASE]).returncode == 0:
        return
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "Containerfile").write_text("FROM scratch\nADD base.tar /\nENV PATH=/usr/local/bin:/usr/bin\n")
        # Like the official image, it has no manuals and no bytecode.
        slim = [f"--dpkgopt=path-exclude=/usr/share/{name}/*" for name in ("doc", "man", "locale")]
        slim.append('--customize-hook=find "$1/usr" -name __pycache__ -prune -exec rm -r {} +')
        packages = "--include=python3-venv,ca-certificates,libstdc++6"
        options = ("--variant=essential", "--dpkgopt=force-unsafe-io", packages, *slim)
        download("mmdebstrap", *options, "bookworm", Path(folder, "base.tar"))
        output("buildah", "build", "--format=docker", "--tag", BASE, folder)


def build():
    """Build the Dockerfile. Layers that have not changed are reused."""
    build_base()
    ca = [f"--secret=id=ca,src={bundle}"] if (bundle := os.environ.get("PIP_CERT")) else []
    options = ("--layers", "--format=docker", "--isolation=chroot", "--pull-never", f"--build-arg=BASE={BASE}")
    download("buildah", "build", *options, *ca, "--tag", IMAGE, ROOT)


def run_once(*arguments, entrypoint, stdin=""):
    """Return what a command prints in a confined container with no network."""
    options = ("--rm", "--interactive", "--network=none", TMP, f"--entrypoint={entrypoint}")
    return output(*PODMAN, "run", *CONFINED, *options, IMAGE, *arguments, input=stdin)


class Container(WorkerProcess):
    """A worker in a confined container, where it is process 1. podman hands SIGTERM on, and the exit status back."""

    def __init__(self, folder, settings, *options, arguments=()):
        self.name = f"evsum-test-{uuid.uuid4().hex[:8]}"
        variables = [f"--env=EVSUM_{name.upper()}={value}" for name, value in settings.items()]
        command = [*PODMAN, "run", f"--name={self.name}", *CONFINED, *variables, *options, IMAGE, *arguments]
        super().__init__(command, os.environ, folder / f"{self.name}.log")

    @classmethod
    def on(cls, pipeline, *options, **settings):
        """Start a container on a pipeline's topics. It shares the host's loopback, where the broker is."""
        settings = pipeline.settings | {"http_host": "127.0.0.1"} | settings
        pipeline.workers.append(
            cls(pipeline.folder, settings, "--network=host", TMP, *options, arguments=[pipeline.subcommand])
        )
        return pipeline.workers[-1]

    def execute(self, *command):
        return output(*PODMAN, "exec", self.name, *command)

    def is_healthy(self):
        """Run the image's own health check."""
        return subprocess.run([*PODMAN, "healthcheck", "run", self.name], capture_output=True).returncode == 0

    def inspect(self):
        return json.loads(output(*PODMAN, "inspect", self.name))[0]

    def kill(self):
        output(*PODMAN, "rm", "--force", "--ignore", "--time=0", self.name)
        super().kill()
