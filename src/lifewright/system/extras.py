"""The command that adds an optional extra to this very installation."""

import sys
from importlib.util import find_spec
from pathlib import Path
from typing import Any

_PROJECT = "lifewright"
_SOURCE_FOLDER = Path(__file__).parents[3]


def install_command(extra: str) -> str:
    """It names this interpreter and where Lifewright came from, so it works in any folder."""
    import json
    from importlib import metadata

    try:
        installed = metadata.distribution(_PROJECT)
    except metadata.PackageNotFoundError:  # The source is on the path, and nothing is installed.
        installer, what = "", [f"{_SOURCE_FOLDER}[{extra}]"]
    else:
        installer = (installed.read_text("INSTALLER") or "").strip()
        what = _requirement(json.loads(installed.read_text("direct_url.json") or "{}"), extra)
    if find_spec("pip"):
        words = [sys.executable, "-m", "pip", "install", *what]
    elif installer == "uv":
        words = ["uv", "pip", "install", *what, "--python", sys.executable]
    else:
        words = ["pip", "--python", sys.executable, "install", *what]
    return " ".join(map(_for_the_shell, words))


def _requirement(origin: dict[str, Any], extra: str) -> list[str]:
    """What to install, given the installer's record of a direct URL (PEP 610)."""
    from urllib.parse import urlsplit
    from urllib.request import url2pathname

    name, url = f"{_PROJECT}[{extra}]", origin.get("url", "")
    path = url2pathname(urlsplit(url).path) if url.startswith("file:") else None
    if not url or (path and not Path(path).exists()):
        return [name]  # The installed copy satisfies the name, so only the extra is fetched.
    if repository := origin.get("vcs_info"):
        return [f"{name} @ {repository['vcs']}+{url}@{repository['commit_id']}"]
    if origin.get("dir_info", {}).get("editable"):
        return ["-e", f"{path}[{extra}]"]
    return [f"{path}[{extra}]" if path else f"{name} @ {url}"]


def _for_the_shell(word: str) -> str:
    if sys.platform == "win32":
        return f'"{word}"' if set(word) & set(" [&(") else word
    import shlex

    return shlex.quote(word)
