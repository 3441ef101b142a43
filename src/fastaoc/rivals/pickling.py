"""Send a function that exists only in the caller's process to a process of its own."""

import io
import sys
from collections.abc import Callable
from functools import cache, lru_cache
from typing import Any

import cloudpickle


class Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    """cloudpickle sends a function that has a cache by its name, which the other side may lack."""

    def reducer_override(self, item: Any) -> Any:
        if isinstance(item, type(cache(len))):
            return _with_cache, (item.__wrapped__, item.cache_parameters())
        return super().reducer_override(item)


def _with_cache(function: Callable[..., Any], parameters: dict[str, Any]) -> Any:
    return lru_cache(**parameters)(function)


def pickle_function(function: Any) -> bytes:
    """With what it uses from its own module, which another process may be unable to import."""
    name = getattr(function, "__module__", None) or getattr(function, "__name__", "")
    module = None if name.startswith("fastaoc") else sys.modules.get(name)
    by_value = module and name not in cloudpickle.list_registry_pickle_by_value()
    try:
        if by_value:
            cloudpickle.register_pickle_by_value(module)
        Pickler(pickled := io.BytesIO()).dump(function)
    except Exception as error:
        reason = f"cannot send the function to a process of its own ({error})"
        raise ValueError(f"{reason}; name it as 'file.py:function'") from None
    finally:
        if by_value:
            cloudpickle.unregister_pickle_by_value(module)
    return pickled.getvalue()
