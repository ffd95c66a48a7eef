"""Checks every #include in core, ui and app against the layer table in docs/architecture.md."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
FORMAT_DIRECTORY = re.compile(r"core/formats/(?!common$)")
# Pattern of system headers, and the only directory that may include them.
RESTRICTED_HEADERS = {
    r"sys/.*|(unistd|fcntl|poll|spawn|signal|fnmatch|dlfcn|pthread|malloc)\.h|csignal": "core/platform",
    r"assimp/.*": "app/assimp_helper",
    r"embree.*": "core/geometry",
    r"epoxy/.*": "ui/render/gl",
}


def read_layers() -> list[str]:
    """Returns the directories of the table, lowest layer first."""
    rows = re.findall(r"^\| (`(?:core|ui|app)\b[^|.]*)\|", (ROOT / "docs/architecture.md").read_text(), re.MULTILINE)
    return [directory for row in rows for directory in re.findall(r"`([^`]+)`", row)]


def find_violations(source: Path, layers: list[str]) -> Iterator[str]:
    directory = source.parent.as_posix()
    if directory not in layers:
        yield f"{directory} is missing from the layer table"
        return
    for delimiter, header in re.findall(r'^\s*#\s*include\s*(["<])([^">]+)', (ROOT / source).read_text(), re.MULTILINE):
        target = Path(header).parent.as_posix()
        if delimiter == '"' or target in layers:
            if target not in layers[: layers.index(directory) + 1]:
                yield f"{header} is not in {directory} or a layer below it"
            elif target != directory and FORMAT_DIRECTORY.match(directory) and FORMAT_DIRECTORY.match(target):
                yield f"{header} belongs to another format"
        for pattern, allowed_directory in RESTRICTED_HEADERS.items():
            if re.fullmatch(pattern, header) and directory != allowed_directory:
                yield f"<{header}> is allowed only in {allowed_directory}"


def main() -> None:
    layers = read_layers()
    sources = sorted(
        path.relative_to(ROOT)
        for top in ("core", "ui", "app")
        for path in (ROOT / top).rglob("*")
        if path.suffix in (".cpp", ".h")
    )
    violations = [f"{source}: {message}" for source in sources for message in find_violations(source, layers)]
    violations += [
        f"{layer} is in the layer table but does not exist" for layer in layers if not (ROOT / layer).is_dir()
    ]
    sys.exit("\n".join(violations) or None)


if __name__ == "__main__":
    main()
