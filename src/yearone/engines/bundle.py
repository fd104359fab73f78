"""The archive that takes this package, one job's folder and its shared tables to the nodes."""

import io
import zipfile
from pathlib import Path

import yearone
from yearone.mapreduce.tasks import Plan
from yearone.support.files import is_folder, matching


def pack(plan: Plan, more: dict[str, str]) -> bytes:
    """The same files always give the same bytes, so nodes can keep what they have compiled."""
    files = {name: text.encode() for name, text in more.items()}
    for name, folder, pattern in (
        ("yearone", Path(yearone.__file__).parent, "*.py"),
        ("job", plan.folder, "[!.]*"),
        ("shared", plan.shared_folder, "*"),
    ):
        for path in matching(folder, f"**/{pattern}") if folder else ():
            # A job's folder often holds data too, and sometimes the home with its student rows.
            if name != "job" or (path.suffix in (".py", ".sql") and not is_folder(path)):
                files[f"{name}/{path.relative_to(str(folder))}"] = path.read_bytes()
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as packed:
        for name, content in files.items():
            packed.writestr(zipfile.ZipInfo(name), content)
    return archive.getvalue()
