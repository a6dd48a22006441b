"""Where the data lives when no folder is named."""

from pathlib import Path

import platformdirs


def default_data_folder(name: str) -> Path:
    """`name` is `touchline` or `touchline-hub`.

    It is the system's folder for a program's settings, as in every release: `~/.config/NAME` on Linux,
    `~/Library/Application Support/NAME` on macOS, `%APPDATA%\\NAME` on Windows.
    """
    # platformdirs follows XDG_CONFIG_HOME on macOS too, where a folder may already lie in the usual place.
    on_macos = Path.home() / "Library" / "Application Support" / name
    return on_macos if on_macos.is_dir() else platformdirs.user_config_path(name, False, roaming=True)
