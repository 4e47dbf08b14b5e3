"""Makes SDK/unity, a package for Unity's package manager, from the libraries in SDK."""

import argparse
import json
import shutil
import uuid
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
NAME = "org.camsync.camsync"
# Each library's folder in the SDK, its file, and Unity's names for its player and system.
PLUGINS = [("linux-x86_64", "libcamsync.so", "Linux64", "Linux"),
           ("windows-x86_64", "camsync.dll", "Win64", "Windows")]
PLUGIN_IMPORTER = """\
PluginImporter:
  serializedVersion: 2
  isPreloaded: 0
  platformData:
  - first:
      Any:
    second:
      enabled: 0
      settings: {{}}
  - first:
      Editor: Editor
    second:
      enabled: 1
      settings:
        CPU: x86_64
        DefaultValueInitialized: true
        OS: {system}
  - first:
      Standalone: {player}
    second:
      enabled: 1
      settings:
        CPU: x86_64
"""


def importer(path: Path) -> str:
    for _, library, player, system in PLUGINS:
        if path.name == library:
            return PLUGIN_IMPORTER.format(player=player, system=system)
    return "folderAsset: yes\n" if path.is_dir() else ""


def write_metas(package: Path) -> None:
    """Unity ignores a file with no .meta in a package that it cannot write to. Each GUID follows
    from the path, so that a scene's references survive an upgrade."""
    for path in sorted(package.rglob("*")):
        guid = uuid.uuid5(uuid.NAMESPACE_URL, f"{NAME}/{path.relative_to(package).as_posix()}").hex
        Path(f"{path}.meta").write_text(f"fileFormatVersion: 2\nguid: {guid}\n{importer(path)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sdk", type=Path)
    parser.add_argument("version")
    options = parser.parse_args()
    package = options.sdk / "unity"
    shutil.rmtree(package, ignore_errors=True)
    shutil.copytree(ROOT / "client/bindings/csharp", package / "Runtime")
    shutil.copy(ROOT / "LICENSE", package / "LICENSE.md")
    for folder, _, _, _ in PLUGINS:
        shutil.copytree(options.sdk / folder, package / "Plugins" / folder,
                        ignore=shutil.ignore_patterns("*.a", "*.lib", "*.def"))
    (package / "package.json").write_text(json.dumps({
        "name": NAME, "version": options.version, "displayName": "camsync", "unity": "2021.3",
        "description": "Cameras kept in step across a multiplayer session.",
        "dependencies": {"com.unity.modules.animation": "1.0.0",
                         "com.unity.modules.physics": "1.0.0"}}, indent=2) + "\n")
    write_metas(package)


if __name__ == "__main__":
    main()
