"""The cache of pretrained models, each downloaded and exported once."""

import hashlib
import re
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path

from icub_objects.errors import UserError


def cached_export(exporter: str, model: str, *arguments: str) -> Path:
    """The folder that `python -m EXPORTER FOLDER MODEL ARGUMENTS` fills, run on first use.

    `model` is a name on huggingface.co or a folder. The exporter has a process of its own, so that
    PyTorch never loads into a live module. It prints the cause of a failure on standard output.
    """
    identity = [exporter, model, *arguments]
    if model.startswith("file:"):
        model = str(Path.from_uri(model))
    if Path(model).is_dir():
        model = identity[1] = str(Path(model).resolve())
        files = sorted(p for p in Path(model).iterdir() if p.is_file())
        identity += [f"{p} {p.stat().st_size} {p.stat().st_mtime_ns}" for p in files]
    digest = hashlib.sha256(repr(identity).encode()).hexdigest()[:12]
    label = re.sub(r"\W+", "-", Path(model).name)[:60]
    folder = user_cache_path("icub-objects") / f"{label}-{digest}"
    complete = folder / "complete"
    if not complete.exists():
        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(folder / "lock"):
            if not complete.exists():
                print(f"Preparing the model {model}; this happens once.", file=sys.stderr)
                command = [sys.executable, "-m", exporter, str(folder), model, *arguments]
                result = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=False)
                if result.returncode:
                    cause = " ".join(result.stdout.split()) or f"status {result.returncode}"
                    raise UserError(f"the model {model} cannot be prepared: {cause}")
                complete.touch()
    return folder


def exporter_main(exporter: Callable[..., None]) -> None:
    """Run an exporter as `cached_export` expects: a failure's cause goes to standard output."""
    try:
        exporter(Path(sys.argv[1]), *sys.argv[2:])
    except Exception as error:  # the model libraries, the hub and the exporter share no base class
        print(str(error)[:300])
        sys.exit(1)
