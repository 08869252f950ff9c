"""Prints the licences of everything inside a release binary or an offline bundle.

Usage: licences.py SOURCES, the folder that holds ffmpeg and x264.
"""

import json
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

TARGETS = ["x86_64-unknown-linux-gnu", "x86_64-pc-windows-gnu", "aarch64-apple-darwin"]
NAMES = ("licen", "copying", "notice", "unlicense", "ofl")
# The READMEs of assets credit where their data came from.
CREDITS = "assets/*/README.md"
HEADING = """zhike 按 GPL-3.0-or-later 发布（见 LICENSE）。下面是其中第三方内容的许可证。

- FFmpeg 与 x264：GPL-2.0-or-later，源码见 ffmpeg-x264-source.tar
- Kokoro-82M 语音模型（hexgrad）：Apache-2.0，全文见下面 assets/voices 一节
- Rust 标准库：MIT OR Apache-2.0
- Linux 版静态链接 GNU C 库：LGPL-2.1-or-later
- Windows 版静态链接 MinGW-w64 运行库：ZPL-2.1 与公有领域
"""


def cargo(*arguments: str) -> str:
    return subprocess.run(["cargo", *arguments, "--locked"], check=True, capture_output=True, text=True).stdout


def licence_files(folder: Path, pattern: str) -> list[Path]:
    return sorted(path for path in folder.glob(pattern) if path.is_file() and path.name.lower().startswith(NAMES))


def main() -> None:
    sources = Path(sys.argv[1])
    targets = [word for target in TARGETS for word in ("--target", target)]
    tree = cargo("tree", "--edges", "normal,no-proc-macro", "--prefix", "none", *targets)
    linked = {tuple(line.split()[:2]) for line in tree.splitlines()}
    files = [("FFmpeg", sources / "ffmpeg/LICENSE.md"), ("x264", sources / "x264/COPYING")]
    files += [(str(path), path) for path in [*licence_files(Path("assets"), "**/*"), *Path().glob(CREDITS)]]

    print(HEADING)
    for package in json.loads(cargo("metadata", "--format-version", "1"))["packages"]:
        if package["source"] and (package["name"], f"v{package['version']}") in linked:
            name = f"{package['name']} {package['version']}"
            print(f"- {name}: {package['license']} {package['repository'] or ''}".rstrip())
            files += [(name, path) for path in licence_files(Path(package["manifest_path"]).parent, "*")]

    owners: defaultdict[str, list[str]] = defaultdict(list)
    for name, path in files:
        owners[path.read_text(errors="replace").strip()].append(name)
    for text, names in owners.items():
        print(f"\n{'=' * 80}\n{', '.join(names)}\n{'=' * 80}\n\n{text}")


if __name__ == "__main__":
    main()
