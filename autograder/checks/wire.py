"""Copies plain data between a check and a student's code, as JSON and never as a pickle.

Only the value crosses: a subclass of int that claims to equal everything arrives as an int.
"""

import base64
import math
from collections import deque
from collections.abc import Callable, Iterator, KeysView, Mapping, MappingView, Sequence
from decimal import Decimal
from fractions import Fraction
from itertools import islice
from typing import Any

import numpy as np

MAX_ITEMS = 1_000_000
MAX_KEYS = 10_000  # keys that share a hash take quadratic time to put into a dict or set
MAX_DEPTH = 32
LEAST, MOST = -(2**1000), 2**1000  # so that every integer converts to a float
ARRAY_TYPES = {"b": "?", "i": "<i8", "u": "<i8", "f": "<f8"}
TOO_MANY = f"it holds more than {MAX_ITEMS:,} items"


class TooBig(ValueError):
    """A value is past the limits above."""


def encode(value: object, refer: Callable[[object], Any]) -> Any:
    """`value` as JSON data. `refer` describes each part of it that is not plain data."""
    room = MAX_ITEMS

    def spend(items: int) -> None:
        nonlocal room
        room -= items
        if room < 0:
            raise TooBig(TOO_MANY)

    def each(parts: Sequence[Any], depth: int) -> list[Any]:
        spend(len(parts))
        return _mapped(walk, parts, depth + 1)

    def walk(item: Any, depth: int) -> Any:
        if depth > MAX_DEPTH:
            raise TooBig("it is nested too deeply, or contains itself")
        kind = type(item)  # the commonest first: tests for abstract types are slow
        if kind is list or kind is tuple:
            parts = each(item, depth)
            return parts if kind is list else {"tuple": parts}
        if isinstance(item, np.ndarray):
            if item.dtype.kind not in ARRAY_TYPES or item.ndim == 0:
                return walk(item.tolist(), depth + 1)
            spend(item.size)
            data = np.asarray(item, ARRAY_TYPES[item.dtype.kind]).tobytes()
            return {"array": [item.dtype.kind, list(item.shape), base64.b64encode(data).decode()]}
        if isinstance(item, np.generic):
            item = float(item) if isinstance(item, np.floating) else item.item()
        if item is None or item is True or item is False:
            return item
        if isinstance(item, int):
            return _small(int.__int__(item))
        if isinstance(item, float | Fraction | Decimal):
            return float(item)
        if isinstance(item, str):
            spend(len(item))
            return str.__str__(item)
        if isinstance(item, Mapping):
            return {"dict": [each((key, value), depth) for key, value in _few(item.items())]}
        if isinstance(item, set | frozenset) and not isinstance(item, KeysView):
            return {"set": each(list(_few(item)), depth)}
        if isinstance(item, list | tuple | range | deque | MappingView | Iterator):
            parts = each(list(islice(item, MAX_ITEMS + 1)), depth)  # type: ignore[arg-type]
            return {"tuple": parts} if isinstance(item, tuple) else parts
        return {"reference": refer(item)}

    return walk(value, 0)


def decode(data: Any, resolve: Callable[[Any], object]) -> Any:
    """The inverse of `encode`. The data may be forged, so anything malformed raises."""

    def walk(data: Any, depth: int) -> Any:
        if depth > MAX_DEPTH:
            raise TooBig("it is nested too deeply")
        kind = type(data)  # the commonest first: `match` is slow
        if kind is list:
            return _mapped(walk, data, depth + 1)
        if kind is dict and type(parts := data.get("tuple")) is list:
            return tuple(_mapped(walk, parts, depth + 1))
        if kind is dict and type(parts := data.get("array")) is list:
            return _array(*parts)
        match data:
            case None | bool() | float() | str():
                return data
            case int():
                return _small(data)
            case {"dict": list(pairs)}:
                return dict(_mapped(walk, list(pair), depth + 1) for pair in _few(pairs))
            case {"set": list(parts)}:
                return (frozenset if depth else set)(walk(_few(parts), depth))
            case {"reference": reference}:
                return resolve(reference)
        raise ValueError("not an encoded value")

    return walk(data, 0)


def _mapped(walk: Callable[[Any, int], Any], parts: Sequence[Any], depth: int) -> list[Any]:
    """Most parts are plain numbers, which cross as they are, and are not worth a call."""
    return [
        part
        if (kind := type(part)) is float or kind is bool or (kind is int and LEAST < part < MOST)
        else walk(part, depth)
        for part in parts
    ]


def _array(code: str, shape: list[int], text: str) -> Any:
    if len(shape) > MAX_DEPTH or not all(type(n) is int and 0 <= n <= MAX_ITEMS for n in shape):
        raise ValueError("not a shape")
    if math.prod(filter(None, shape)) > MAX_ITEMS:
        raise TooBig(TOO_MANY)
    return np.frombuffer(base64.b64decode(text), ARRAY_TYPES[code]).reshape(shape).copy()


def _small(number: int) -> int:
    if not LEAST < number < MOST:
        raise TooBig("it holds an enormous integer")
    return number


def _few(keys: Any) -> Any:
    if len(keys) > MAX_KEYS:
        raise TooBig(f"it holds a dict or set of more than {MAX_KEYS:,} entries")
    return keys
