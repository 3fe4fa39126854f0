"""Runs either tester once, on programs from one virtual environment."""

import hashlib
import json
import os
import shutil
import subprocess
import sys
import time
import venv
from pathlib import Path
from tempfile import TemporaryDirectory

from measurement import HERE, MODELS, Measurement

TARGET = HERE.parent / "target/programs"
PEER_CACHE = TARGET / "peer"
VENV = TARGET / "venv"
REQUIREMENTS = HERE / "requirements.txt"
ENVIRONMENT = {
    **os.environ,
    "PATH": f"{VENV / 'bin'}{os.pathsep}{os.environ['PATH']}",
    # Hypothesis keeps its Unicode tables here, and should not build them again in each run.
    "HYPOTHESIS_STORAGE_DIRECTORY": str(TARGET / "hypothesis"),
}


def install_programs() -> None:
    if not VENV.exists():
        venv.create(VENV, symlinks=True, with_pip=True)
    install = ["install", "--quiet", "--disable-pip-version-check", "--requirement"]
    subprocess.run([VENV / "bin/pip", *install, REQUIREMENTS], check=True)


def measure_statewise(binary: Path, fault: str, seed: int, cut_off: int) -> Measurement:
    model = MODELS[fault]
    options = f"--json --jobs 1 --region-steps 0 --seed {seed} --time {cut_off}s".split()
    with TemporaryDirectory() as folder:
        # A failure that an earlier run saved beside the model would be replayed, not found.
        unsaved = shutil.ignore_patterns("statewise-failures")
        shutil.copytree(model.parent, folder, ignore=unsaved, dirs_exist_ok=True)
        start = time.monotonic()
        run = subprocess.run(
            [binary, "test", model.name, *options],
            cwd=folder,
            env=ENVIRONMENT,
            capture_output=True,
            text=True,
            check=False,
        )
        seconds = time.monotonic() - start
    if run.returncode not in (0, 1):
        sys.exit(f"statewise gave no verdict on {fault}, seed {seed}:\n{run.stdout}{run.stderr}")
    result = json.loads(run.stdout)
    lengths = [len(failure["steps"]) for failure in result["failures"] if failure["shrunk"]]
    return Measurement(result["steps"], seconds, min(lengths, default=None))


def peer_fingerprint(fault: str) -> str:
    """Changes with any file that the peer's result depends on."""
    peer = [HERE / name for name in ("peer.py", "machines.py", "transports.py")]
    sources = [REQUIREMENTS, *peer, *sorted(MODELS[fault].parent.glob("*.py"))]
    return hashlib.sha256(b"".join(source.read_bytes() for source in sources)).hexdigest()[:12]


def measure_peer(fault: str, seed: int, cut_off: int) -> Measurement:
    cached = PEER_CACHE / f"{fault}-{seed}-{cut_off}s-{peer_fingerprint(fault)}.json"
    if not cached.exists():
        with TemporaryDirectory() as folder:
            result = subprocess.check_output(
                [VENV / "bin/python3", "-B", HERE / "peer.py", fault, str(seed), str(cut_off)],
                cwd=folder,
                env=ENVIRONMENT,
            )
        PEER_CACHE.mkdir(exist_ok=True)
        cached.write_bytes(result)
    return Measurement(**json.loads(cached.read_text()))
