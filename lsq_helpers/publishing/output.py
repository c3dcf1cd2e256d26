"""Writing into a folder that may also hold someone's own work."""

import json
from collections.abc import Iterable
from pathlib import Path

MANIFEST = ".lsq-files.json"


def write_files(folder: Path, files: dict[str, bytes]) -> None:
    """Write `files` under `folder`. An interruption leaves each file either old or new."""
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        draft = path.with_name(f".{path.name}.lsq-part")
        draft.write_bytes(content)
        draft.replace(path)


def add_files(folder: Path, files: dict[str, bytes]) -> None:
    """Write those of `files` that `folder` does not hold yet, and say which were kept."""
    kept = [name for name in files if _taken(folder / name)]
    write_files(folder, {name: content for name, content in files.items() if name not in kept})
    for name in kept:
        print(f"Kept your {folder / name}")
    print(f"Wrote {len(files) - len(kept)} files to {folder}")


def ensure_free(folder: Path, names: Iterable[str]) -> None:
    """Raise ValueError if writing `names` would replace a file that no build wrote."""
    if folder.exists() and not folder.is_dir():
        raise ValueError(f"{folder} is a file. Name a folder to build into.")
    for name in sorted(set(names) - _written(folder)):
        if _taken(folder / name):
            raise ValueError(
                f"{folder / name} was not written by lsq, and the build would replace it. "
                "Move it, or build into another folder."
            )


def replace_build(folder: Path, files: dict[str, bytes]) -> None:
    """Put `files` in the place of the last build in `folder`, and touch nothing else."""
    ensure_free(folder, files)
    earlier = _written(folder)
    # Claim the new names first, so that the build after an interrupted one knows them as ours.
    _record(folder, earlier | set(files))
    write_files(folder, files)
    stale = earlier - set(files)
    for path in list(folder.rglob("*")):
        if path.relative_to(folder).as_posix() in stale and path.is_file():
            path.unlink()
            for parent in path.parents:
                if any(parent.iterdir()):
                    break
                parent.rmdir()
    _record(folder, set(files))


def _taken(path: Path) -> bool:
    return path.exists() or path.is_symlink()


def _written(folder: Path) -> set[str]:
    manifest = folder / MANIFEST
    return set(json.loads(manifest.read_bytes())) if manifest.exists() else set()


def _record(folder: Path, names: set[str]) -> None:
    write_files(folder, {MANIFEST: json.dumps(sorted(names), indent=0).encode()})
