"""JupyterLab, opened on the learner's copy."""

import json
import secrets
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from jupyterlab.labapp import LabApp

from coursekit.lab.settings import default_settings, style_sheet
from coursekit.source.languages import ORIGINAL, Language
from wordspace.support.locations import chinese_font


def open_lab(
    folder: Path, names: list[Path], language: Language, options: Sequence[str] = ()
) -> None:
    """Serve the folder and its notebooks on loopback, behind a new token, until interrupted.

    The server runs in this process, so the token is on no command line for other users to read.
    """
    token = secrets.token_hex(24)
    edition = Path("" if language.code == ORIGINAL else language.code)
    # The primer is optional.
    first = min(names, key=lambda name: (name.name[:2] == "00", name.parent != edition)).as_posix()
    settings = TemporaryDirectory(prefix="wordspace-")
    overrides = json.dumps(default_settings(language.locale))
    Path(settings.name, "overrides.json").write_text(overrides, "utf-8")
    Path(settings.name, "custom.css").write_text(style_sheet(names), "utf-8")
    # Given as arguments, these outrank any Jupyter configuration file on the machine.
    server = LabApp.initialize_server(
        argv=[
            "--ServerApp.ip=127.0.0.1",
            f"--IdentityProvider.token={token}",
            f"--ServerApp.root_dir={folder.resolve()}",
            "--ServerApp.allow_root=True",  # containers often have no other user
            "--MappingKernelManager.transport_encryption=auto",  # other accounts cannot listen in
            f"--LabApp.default_url=/lab/tree/{first}",
            "--LabApp.custom_css=True",
            "--LabApp.extension_manager=readonly",
            f"--LabApp.app_settings_dir={settings.name}",
            *options,
        ]
    )
    server.static_custom_path[:0] = [settings.name, str(chinese_font().parent)]
    server.web_app.settings["page_config_hook"] = _without_news
    # Jupyter's own log hides a token that it did not make.
    url = f"{server.connection_url}lab/tree/{first}?token={server.identity_provider.token}"
    print(f"\nThe course is at {url}\nPress Ctrl+C here to stop.\n", flush=True)
    with settings:
        server.start()


def _without_news(handler: object, page: dict[str, Any]) -> dict[str, Any]:
    """JupyterLab would offer to fetch news and updates from the web."""
    disabled = [*page.get("disabledExtensions", []), "@jupyterlab/apputils-extension:announcements"]
    return page | {"disabledExtensions": disabled}
