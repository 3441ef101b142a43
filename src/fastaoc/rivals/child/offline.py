"""Keep a solver from downloading an input, and from submitting its answers to our inputs."""

from __future__ import annotations

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

SITE = "adventofcode.com"


class Finder:
    """Stands first on the import path, and loads nothing until the solver asks for aocd."""

    def find_spec(self, name: str, *_: object) -> Any:
        if name.partition(".")[0] == "aocd":
            from importlib.machinery import ModuleSpec

            return ModuleSpec(name, self, is_package=True)  # type: ignore[arg-type]
        if name == "socket":
            import _socket

            vars(_socket)["getaddrinfo"] = without_the_site(_socket.getaddrinfo)
        return None

    def create_module(self, spec: object) -> None:
        return None

    def exec_module(self, module: Any) -> None:
        from . import fake_aocd

        fake_aocd.fill(module)


def without_the_site(look_up: Callable[..., Any]) -> Callable[..., Any]:
    """For solvers that reach the site with code of their own."""

    def guarded(host: object, *rest: object, **options: object) -> Any:
        if SITE in str(host).lower():
            raise OSError(f"fastaoc does not let a solver reach {SITE}")
        return look_up(host, *rest, **options)

    return guarded


def install() -> None:
    sys.meta_path.insert(0, Finder())
