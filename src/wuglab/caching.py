"""Keeps what was worked out from an object, such as a dataset, for as long as the object lives."""

from collections.abc import Callable
from typing import TypeVar
from weakref import WeakKeyDictionary

from cachetools import cached

Owner = TypeVar("Owner")
Result = TypeVar("Result")


def cached_with(compute: Callable[[Owner], Result]) -> Callable[[Owner], Result]:
    """Keep a function's result for as long as its argument is in memory."""
    return cached(WeakKeyDictionary(), key=lambda owner: owner)(compute)
