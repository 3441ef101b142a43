"""Build the program of a Cargo project that a Rust file belongs to."""

import json
import os
from functools import partial
from pathlib import Path
from typing import Any

from fastaoc.rivals.building import EXECUTABLE_SUFFIX, Build, Builder
from fastaoc.rivals.failures import CannotRun
from fastaoc.rivals.languages import RUST, find_tool, sources_of
from fastaoc.rivals.projects import folders_up

MANIFEST = "Cargo.toml"
SHARED_FILES = ("lib", "util", "utils")  # which may hold the input's name


def manifests_above(source: Path) -> list[Path]:
    """That of its package, and then that of a workspace."""
    return [each / MANIFEST for each in folders_up(source.parent) if (each / MANIFEST).is_file()]


def build_with_cargo(builder: Builder, source: Path) -> Build:
    manifests, cargo = manifests_above(source), find_tool(("cargo",), RUST)
    package = manifests[0].parent
    for manifest in manifests:
        builder.mirror.add_folder(manifest.parent)
    found = json.loads(
        builder.run([*cargo, "metadata", "--no-deps", "--format-version=1"], package)
    )
    manifest = builder.mirror.path_of(manifests[0])
    own = (each for each in found["packages"] if Path(each["manifest_path"]) == manifest)
    targets = [target for each in own for target in each["targets"]]
    target = _program_of(builder.mirror.path_of(source), targets)
    is_example = "example" in target["kind"]
    choice = ["--example" if is_example else "--bin", target["name"]]
    words = [*cargo, "build", "--release", *choice, "--target-dir", str(builder.output)]
    builder.run(words, package)
    name = target["name"] + EXECUTABLE_SUFFIX
    program = builder.output.joinpath("release", *["examples"] * is_example, name)
    main = builder.mirror.original_of(Path(target["src_path"]))
    shared = [path for path in sorted(package.glob("src/*.rs")) if path.stem in SHARED_FILES]
    sources = tuple(dict.fromkeys([*sources_of(source, RUST), main, *shared]))
    tool = f"built with cargo build --release {' '.join(choice)}"
    folders = (source.parent, package)
    again = partial(builder.run, words, package)
    return Build((str(program),), tool, sources, folders, again, builder.last_seconds)


def _program_of(source: Path, targets: list[Any]) -> Any:
    """The one that begins in this file, or else the package's main one, of which it is a module."""
    programs = [each for each in targets if {"bin", "example"} & set(each["kind"])]
    own = [each for each in programs if Path(os.path.normpath(each["src_path"])) == source]
    main = [each for each in programs if Path(each["src_path"]).parts[-2:] == ("src", "main.rs")]
    if chosen := own or main or (programs if len(programs) == 1 else []):
        return chosen[0]
    raise CannotRun(
        "no program of its Cargo project begins in it; name the file that has `fn main`"
    )
