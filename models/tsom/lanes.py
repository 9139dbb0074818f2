"""Eight float32 numbers as one value in a Numba kernel, and the decorator of those kernels.

Numba does not vectorise loops as short as ours. These are LLVM's portable vectors, which become
whatever the processor has. Each lane is rounded as NumPy would round it.
"""

import operator
from collections.abc import Callable
from hashlib import blake2b
from math import prod
from pathlib import Path
from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import models, overload, register_model

from wuglab.models.tsom.equations import NEGLIGIBLE
from wuglab.models.tsom.inputs import Floats

LANES = 8

# Typed loosely, because an intrinsic is called without its first argument.
_intrinsic: Any = numba.extending.intrinsic

_VECTOR = ir.VectorType(ir.FloatType(), LANES)
_CACHE_LINE = 64
# The kernels allocate nothing, so they need not count references to arrays.
_OPTIONS: dict[str, Any] = {"error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}
# Only kernels may call the inner functions. A wrapper for Python would add seconds of compiling.
_INNER: Any = _OPTIONS | {"no_cpython_wrapper": True}
_SOURCES = b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py")))
_VERSION = blake2b(_SOURCES, digest_size=4).hexdigest()


def kernel(function: Callable[..., Any]) -> Any:
    """Compile on first use, for calls from Python, and keep the result on disk."""
    # Numba watches only a kernel's own file, and would keep old code for what it calls.
    function.__qualname__ += f"_{_VERSION}"
    return numba.njit(function, cache=True, **_OPTIONS)


def inlined(function: Callable[..., Any]) -> Any:
    """Compile a function that is inlined into the kernels that call it."""
    return numba.njit(function, forceinline=True, **_INNER)


def called(function: Callable[..., Any]) -> Any:
    """Compile a large part of a kernel by itself, so that its loops have all the registers."""
    return numba.njit(function, **_INNER)


def zeros(*shape: int) -> Floats:
    """Allocate this shape × LANES, placed so that no value straddles two cache lines."""
    size = prod(shape) * LANES
    block = np.zeros(size + _CACHE_LINE // 4, np.float32)
    skipped = -block.ctypes.data % _CACHE_LINE // 4
    return block[skipped : skipped + size].reshape(*shape, LANES)


class _Lanes(types.Type):
    pass


_lanes = _Lanes("lanes")


@register_model(_Lanes)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, _VECTOR)


def _address(context: Any, builder: Any, kinds: Any, values: Any) -> Any:
    array, index = kinds[:2]
    several = isinstance(index, types.BaseTuple)
    parts = cgutils.unpack_tuple(builder, values[1]) if several else [values[1]]
    parts = [
        context.cast(builder, part, kind, types.intp)
        for part, kind in zip(parts, index if several else [index], strict=True)
    ]
    assert (array.dtype, array.layout, array.ndim) == (types.float32, "C", len(parts) + 1)
    view = context.make_array(array)(context, builder, values[0])
    shape = cgutils.unpack_tuple(builder, view.shape)
    offset = parts[0]
    for size, part in zip(shape[1:], parts[1:], strict=False):
        offset = builder.add(builder.mul(offset, size), part)
    return builder.gep(builder.bitcast(view.data, _VECTOR.as_pointer()), [offset])


@_intrinsic
def load(_: Any, array: Any, index: Any) -> Any:
    """array[index], where the last axis has the lanes. The index is not checked."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load(_address(context, builder, signature.args, values), align=4)

    return _lanes(array, index), emit


@_intrinsic
def store(_: Any, array: Any, index: Any, value: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        builder.store(values[2], _address(context, builder, signature.args, values), align=4)

    return types.void(array, index, _lanes), emit


def _shuffled(builder: Any, vector: Any, order: list[int]) -> Any:
    mask = ir.Constant(ir.VectorType(ir.IntType(32), LANES), order)
    return builder.shuffle_vector(vector, vector, mask)


@_intrinsic
def spread(_: Any, number: Any) -> Any:
    """This number in every lane."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        first = builder.insert_element(_VECTOR(ir.Undefined), values[0], ir.IntType(32)(0))
        return _shuffled(builder, first, [0] * LANES)

    return _lanes(types.float32), emit


def _operation(operands: int, build: Callable[..., Any], result: Any = _lanes) -> Any:
    def typed(*kinds: Any) -> Any:
        if all(kind == _lanes for kind in kinds):
            return result(*kinds), lambda _, builder, __, values: build(builder, *values)
        return None

    by_operands = {
        1: lambda _, a: typed(a),
        2: lambda _, a, b: typed(a, b),
        4: lambda _, a, b, c, d: typed(a, b, c, d),
    }
    return _intrinsic(by_operands[operands])


def _root(builder: Any, a: Any) -> Any:
    kind = ir.FunctionType(_VECTOR, [_VECTOR])
    function = cgutils.get_or_insert_function(builder.module, kind, f"llvm.sqrt.v{LANES}f32")
    return builder.call(function, [a])


def _choice(relation: str) -> Callable[..., Any]:
    return lambda builder, a, b, c, d: builder.select(builder.fcmp_ordered(relation, a, b), c, d)


def _extreme(relation: str) -> Callable[..., Any]:
    return lambda builder, a, b: _choice(relation)(builder, a, b, a, b)


def _across(relation: str) -> Callable[..., Any]:
    def build(builder: Any, a: Any) -> Any:
        for step in (1 << bit for bit in range(LANES.bit_length() - 1)):
            partner = _shuffled(builder, a, [lane ^ step for lane in range(LANES)])
            a = _extreme(relation)(builder, a, partner)
        return builder.extract_element(a, ir.IntType(32)(0))

    return build


def _any_differs(builder: Any, a: Any, b: Any) -> Any:
    bits = builder.bitcast(builder.fcmp_unordered("!=", a, b), ir.IntType(LANES))
    return builder.icmp_unsigned("!=", bits, bits.type(0))


def _all_less(builder: Any, a: Any, b: Any) -> Any:
    bits = builder.bitcast(builder.fcmp_ordered("<", a, b), ir.IntType(LANES))
    return builder.icmp_unsigned("==", bits, bits.type(-1))


def _either(builder: Any, a: Any, b: Any) -> Any:
    bits = ir.VectorType(ir.IntType(32), LANES)
    return builder.bitcast(builder.or_(builder.bitcast(a, bits), builder.bitcast(b, bits)), _VECTOR)


root = _operation(1, _root)
either = _operation(2, _either)  # bitwise or: it is 0 only where both are
larger = _operation(2, _extreme(">"))
smaller = _operation(2, _extreme("<"))
where_less = _operation(4, _choice("<"))  # (a, b, c, d): c where a < b, and d elsewhere
largest = _operation(1, _across(">"), types.float32)
smallest = _operation(1, _across("<"), types.float32)
all_less = _operation(2, _all_less, types.boolean)
differ = _operation(2, _any_differs, types.boolean)


def _define(symbol: Any, instruction: str) -> None:
    operation = _operation(2, lambda builder, a, b: getattr(builder, instruction)(a, b))

    @overload(symbol, jit_options=_INNER)
    def _(a, b):  # type: ignore[no-untyped-def]  # Numba compares it with the lambda's signature
        return (lambda a, b: operation(a, b)) if a == b == _lanes else None


_define(operator.add, "fadd")
_define(operator.sub, "fsub")
_define(operator.mul, "fmul")
_define(operator.truediv, "fdiv")


@inlined
def clipped(weights: Any) -> Any:
    """Return the weights within [0, 1], with 0 for those that are negligible."""
    return where_less(weights, spread(NEGLIGIBLE), spread(0), smaller(weights, spread(1)))
