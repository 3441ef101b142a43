"""Replace Python's functions that take a path, and those by which a solver would reach the site.

An audit hook would see more, but it slows every call of `id`, and so a solver that is being timed.
"""

from __future__ import annotations

import builtins
import io
import os
import sys
from _thread import get_ident

from . import inputs, journal, overlay

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

SITE = "adventofcode.com"
WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC
# By the keyword of each path argument, that of the open folder which it may be relative to.
FOLDER_OF = {"src": "src_dir_fd", "dst": "dst_dir_fd"}
# The standard modules that open files natively, each with its native module and that function.
DATABASES = {
    "sqlite3.dbapi2": ("_sqlite3", "connect"),
    "dbm.gnu": ("_gdbm", "open"),
    "dbm.ndbm": ("_dbm", "open"),
}

busy: set[int] = set()  # the threads that are inside a hook, whose own calls pass unchanged
opened: dict[int, str] = {}  # the path of each descriptor from os.open


class Hook:
    """Stands in for a function, and lets `call` change its first arguments, which are paths.

    This is no plain function, because older versions of pathlib keep these in a class, where a
    function would turn into a method.
    """

    def __init__(self, function: Any, call: Callable[..., Any], *keywords: str) -> None:
        self.function, self.call, self.keywords = function, call, keywords or ("path",)
        self.__name__, self.__doc__ = function.__name__, function.__doc__

    def __call__(self, *arguments: Any, **options: Any) -> Any:
        if (thread := get_ident()) in busy or options.get("opener"):  # which calls os.open
            return self.function(*arguments, **options)
        count = len(self.keywords)
        by_keyword = [options.pop(key) for key in self.keywords[len(arguments) :] if key in options]
        given, rest = [*arguments[:count], *by_keyword], arguments[count:]
        if len(given) < count or not all(map(_is_path, given)):
            return self.function(*given, *rest, **options)
        paths = [_whole_path(*each, options) for each in zip(given, self.keywords)]
        busy.add(thread)
        try:
            return self.call(self.function, *paths, *rest, **options)
        except OSError as error:
            if error.filename is not None:  # so that it names the path that the solver knows
                error.filename = os.fspath(given[0])
            raise
        finally:
            busy.discard(thread)


def _is_path(value: object) -> bool:
    return isinstance(value, (str, bytes, os.PathLike))


def _whole_path(path: Any, keyword: str, options: dict[str, Any]) -> str:
    """Return the path as text. The open folder that it is relative to leaves the options."""
    folder = options.pop(FOLDER_OF.get(keyword, "dir_fd"), None)
    return os.fsdecode(path) if folder is None else os.path.join(opened[folder], os.fsdecode(path))


def _to_change(path: str, follow: bool = True) -> str:
    inputs.written.add(copy := overlay.to_change(path, follow))
    return copy


def _to_open(path: str, reads: bool, writes: bool) -> str:
    if reads:
        inputs.supply(path, is_read=True)
    return _to_change(path) if writes else overlay.to_read(path)


def open_file(function: Any, path: str, mode: str = "r", *rest: Any, **options: Any) -> Any:
    place = _to_open(path, "r" in mode, "r" not in mode or "+" in mode)
    file = function(place, mode, *rest, **options)
    getattr(raw := getattr(file, "buffer", file), "raw", raw).name = path
    return file


def open_descriptor(function: Any, path: str, flags: int, *rest: Any, **options: Any) -> int:
    place = _to_open(path, not flags & (os.O_CREAT | os.O_WRONLY), bool(flags & WRITING))
    descriptor: int = function(place, flags, *rest, **options)
    opened[descriptor] = os.path.abspath(place)
    return descriptor


def look(function: Any, path: str, *rest: Any, **options: Any) -> Any:
    inputs.supply_if_missing(path)
    return function(overlay.to_read(path, options.get("follow_symlinks", True)), *rest, **options)


def look_at_link(function: Any, path: str) -> Any:
    return function(overlay.to_read(path, follow=False))


def change(function: Any, path: str, *rest: Any, **options: Any) -> Any:
    return function(_to_change(path, options.get("follow_symlinks", True)), *rest, **options)


def change_link(function: Any, path: str, *rest: Any, **options: Any) -> Any:
    return function(_to_change(path, follow=False), *rest, **options)


def remove(function: Any, path: str) -> None:
    function(copy := overlay.to_remove(path))
    inputs.written.add(copy)
    overlay.note_removed(copy)


def rename(function: Any, source: str, target: str) -> None:
    if os.path.isfile(overlay.to_read(source)):
        inputs.supply(source, is_read=False)
    function(*(copies := (overlay.to_move(source), overlay.to_remove(target))))
    for copy in copies:
        inputs.written.add(copy)
        overlay.note_removed(copy)


def link(function: Any, source: str, target: str, **options: Any) -> None:
    function(overlay.to_change(source), _to_change(target, follow=False), **options)


def symlink(function: Any, source: str, target: str, *rest: Any, **options: Any) -> None:
    target = _whole_path(target, "path", options)
    function(source, _to_change(target, follow=False), *rest, **options)


def connect(function: Any, path: str, *rest: Any, **options: Any) -> Any:
    """Open a database's copy. SQLite also takes a URI, and ndbm adds extensions to the name."""
    scheme = "file:" if path.startswith("file:") and options.get("uri") else ""
    name, mark, query = path[len(scheme) :].partition("?") if scheme else (path, "", "")
    if name not in ("", ":memory:") and "mode=memory" not in query:
        *_, name = (_to_change(name + extension) for extension in (".db", ".dir", ".pag", ""))
    return function(f"{scheme}{name}{mark}{query}", *rest, **options)


class Entry:
    """Stands in for an os.DirEntry, whose file may be in the mirror or outside it."""

    def __init__(self, folder: str, name: str) -> None:
        self.name, self.path = name, os.path.join(folder, name)

    def __fspath__(self) -> str:
        return self.path

    def stat(self, *, follow_symlinks: bool = True) -> os.stat_result:
        return os.stat(self.path, follow_symlinks=follow_symlinks)

    def inode(self) -> int:
        return os.lstat(self.path).st_ino

    def is_dir(self, *, follow_symlinks: bool = True) -> bool:
        return (follow_symlinks or not self.is_symlink()) and os.path.isdir(self.path)

    def is_file(self, *, follow_symlinks: bool = True) -> bool:
        return (follow_symlinks or not self.is_symlink()) and os.path.isfile(self.path)

    def is_symlink(self) -> bool:
        return os.path.islink(self.path)

    def is_junction(self) -> bool:
        return False


class Entries(map):  # type: ignore[type-arg]
    """Stands in for the result of os.scandir."""

    def __enter__(self) -> Entries:
        return self

    def close(self, *_: object) -> None:
        """Do nothing, since the folder has been read to its end."""

    __exit__ = close


def scan(function: Any, path: str) -> Any:
    if not overlay.has_copy(path):
        return function(path)
    return Entries(lambda name: Entry(path, name), overlay.names_in(path))


class ListingHook(Hook):
    """Also takes an open folder, or none. Names in bytes are listed as they really are."""

    def __call__(self, path: Any = None) -> Any:
        if get_ident() in busy or isinstance(path, bytes):
            return self.function(path)
        return super().__call__(opened.get(path, path) if isinstance(path, int) else path or ".")


class FileIOType(type(io.FileIO)):  # type: ignore[misc]
    def __instancecheck__(cls, file: object) -> bool:
        return type.__instancecheck__(cls.__base__ if cls is FileIO else cls, file)


class FileIO(io.FileIO, metaclass=FileIOType):
    """Stands in for io.FileIO. The files that `open` makes still count as instances."""

    def __init__(self, file: Any, mode: str = "r", *rest: Any, **options: Any) -> None:
        def initialise(*arguments: Any, **options: Any) -> FileIO:
            super(FileIO, self).__init__(*arguments, **options)
            return self

        Hook(initialise, open_file)(file, mode, *rest, **options)


OS_FUNCTIONS: dict[Callable[..., Any], str] = {
    open_descriptor: "open",
    look: "access chdir getxattr listxattr stat",
    look_at_link: "lstat readlink",
    change: "chflags chmod chown removexattr setxattr truncate utime",
    change_link: "lchflags lchmod lchown mkdir mkfifo mknod",
    remove: "remove rmdir unlink",
    rename: "rename replace",
    link: "link",
    symlink: "symlink",
}


def hook_files() -> None:
    vars(builtins)["open"] = vars(io)["open"] = Hook(io.open, open_file, "file")
    vars(io)["FileIO"] = FileIO
    for call, names in OS_FUNCTIONS.items():
        keywords = ("src", "dst") if call in (rename, link, symlink) else ()
        for name in filter(vars(os).__contains__, names.split()):
            _replace_in_os(Hook(getattr(os, name), call, *keywords))
    _replace_in_os(ListingHook(os.listdir, lambda _, path: overlay.names_in(path)))
    _replace_in_os(ListingHook(os.scandir, scan))
    if sys.platform == "win32":  # from Python 3.12, these ask the system and not the hooks above
        for name in ("exists", "isdir", "isfile"):
            setattr(os.path, name, Hook(getattr(os.path, name), look))
        vars(__import__("_winapi")).pop("CopyFile2", None)
    # Before Python 3.11, pathlib keeps the functions that it finds as it is imported.
    if sys.version_info < (3, 11):
        sys.modules.pop("pathlib", None)


def _replace_in_os(hook: Hook) -> None:
    setattr(os, hook.__name__, hook)
    for abilities in (os.supports_dir_fd, os.supports_fd, os.supports_follow_symlinks):
        if hook.function in abilities:
            abilities.add(hook)


def without_the_site(look_up: Callable[..., Any]) -> Callable[..., Any]:
    """Wrap getaddrinfo, for solvers that reach the site with code of their own."""

    def guarded(host: object, *rest: object, **options: object) -> Any:
        if SITE in str(host).lower():
            raise OSError(f"fastaoc does not let a solver reach {SITE}")
        return look_up(host, *rest, **options)

    return guarded


class Finder:
    """Stands first among the finders, so that nothing is loaded until the solver asks for it."""

    def find_spec(self, name: str, *_: object) -> Any:
        if name.partition(".")[0] == "aocd":
            from importlib.machinery import ModuleSpec

            from . import aocd

            loader: Any = self
            spec = ModuleSpec(name, loader, is_package=name == "aocd")
            return spec if aocd.has_module(name) else None
        if name == "numba" and journal.setting(journal.WATCH_NUMBA):
            from . import numba_watch

            return numba_watch.find_spec()
        if name == "socket":
            native = vars(__import__("_socket"))
            native["getaddrinfo"] = without_the_site(native["getaddrinfo"])
        if name in DATABASES and overlay.MIRROR:
            native, function = vars(__import__(DATABASES[name][0])), DATABASES[name][1]
            native[function] = Hook(native[function], connect, "database")
        return None

    def create_module(self, spec: object) -> None:
        return None

    def exec_module(self, module: Any) -> None:
        from . import aocd

        aocd.fill(module)


def install() -> None:
    sys.meta_path.insert(0, Finder())
    if journal.setting(journal.MIRROR):
        hook_files()
