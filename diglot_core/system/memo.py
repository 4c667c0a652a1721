"""Caches that take no lock."""

import weakref
from collections.abc import Callable, Hashable
from functools import lru_cache, wraps
from typing import Any, Generic, TypeVar, cast

Key = TypeVar("Key", bound=Hashable)
Value = TypeVar("Value")
Function = TypeVar("Function", bound=Callable[..., Any])


class _Memo(dict[Key, Value]):
    def __init__(self, compute: Callable[[Key], Value], size: int) -> None:
        self._compute, self._size = compute, size

    def __missing__(self, key: Key) -> Value:
        if len(self) >= self._size:
            self.clear()
        value: Any = self._compute(key)
        if value == key:  # most words fold to themselves, and need not be kept twice
            value = key
        return self.setdefault(key, value)


def memoised(compute: Callable[[Key], Value], size: int) -> Callable[[Key], Value]:
    """Caches a function. It is cleared when full, so it is faster and smaller than lru_cache."""
    return _Memo(compute, size).__getitem__


def cached_per_owner(size: int) -> Callable[[Function], Function]:
    """An lru_cache for each first argument, so that one corpus never evicts another's results."""

    def decorate(compute: Function) -> Function:
        @wraps(compute)
        def cached(owner: object, *arguments: Hashable) -> Any:
            # The id is in the name, since an object may be made from another's attributes.
            name = f"{compute.__module__}.{compute.__name__} {id(owner)}"
            if name not in vars(owner):
                # A strong reference would keep the owner until the next full garbage collection.
                weak = weakref.ref(owner)
                vars(owner)[name] = lru_cache(size)(lambda *rest: compute(weak(), *rest))
            return vars(owner)[name](*arguments)

        return cast(Function, cached)

    return decorate


class lazy_property(Generic[Value]):  # noqa: N801
    """A cached_property without the lock that Python 3.11 shares between all instances."""

    def __init__(self, compute: Callable[[Any], Value]) -> None:
        self._compute = compute

    def __get__(self, instance: object, _: type | None = None) -> Value:
        value = vars(instance)[self._compute.__name__] = self._compute(instance)
        return value
