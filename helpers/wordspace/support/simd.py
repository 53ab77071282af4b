"""Teaching numba one more type: a block of float32 values that is held in vector registers.

Its length is known when compiling, so arithmetic on it needs no loop and no memory. Blocks take
+ - * / ** min and max, with each other or with a number.

This is what makes the trainers several times as fast as gensim's. No method is written here.
"""

import operator
from collections.abc import Callable
from functools import reduce
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable
from numpy.typing import NDArray

from wordspace.support.arrays import Floats

Blocks = NDArray[np.void]  # a matrix from `aligned_zeros`, viewed as a `block_type`

LINE = 16  # float32 values in a cache line, and in the widest register

_FLOAT, _INT = ir.FloatType(), ir.IntType(32)
_LINE = ir.VectorType(_FLOAT, LINE)


def aligned_zeros(rows: int, width: int) -> Floats:
    """A float32 matrix that starts on a cache line. `width` must be whole lines."""
    memory = np.zeros(rows * width + LINE, dtype=np.float32)
    offset = -(memory.ctypes.data // memory.itemsize) % LINE
    return memory[offset : offset + rows * width].reshape(rows, width)


def block_type(size: int) -> np.dtype[np.void]:
    """A view of this type tells the compiler how long a block is."""
    return np.dtype([("values", np.float32, size)])


class Block(types.Type):
    def __init__(self, lines: int) -> None:
        super().__init__(f"block({lines})")
        self.lines = lines


@register_model(Block)
def _model(manager: Any, block: Block) -> Any:
    return models.PrimitiveModel(manager, block, ir.ArrayType(_LINE, block.lines))


def _block_in(matrix: Any) -> Block:
    return Block(matrix.dtype.size // (4 * LINE))


def _call(builder: Any, name: str, result: Any, *arguments: Any) -> Any:
    """One of LLVM's built-in functions. "fast" lets x ** -0.5 become a single instruction."""
    kind = ir.FunctionType(result, [argument.type for argument in arguments])
    function = cgutils.get_or_insert_function(builder.module, kind, f"llvm.{name}")
    return builder.call(function, arguments, fastmath=() if result == ir.VoidType() else ["fast"])


def _address(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    """Of M[i, part], without numba's test for a negative index."""
    kind, *indices = signature.args[:3]
    M = context.make_array(kind)(context, builder, values[0])
    i, part = (context.cast(builder, values[n + 1], indices[n], types.intp) for n in (0, 1))
    index = builder.add(builder.mul(i, builder.extract_value(M.shape, 1)), part)
    blocks = builder.bitcast(M.data, context.get_value_type(_block_in(kind)).as_pointer())
    return builder.gep(blocks, [index])


@intrinsic
def load(typing: Any, M: Any, i: Any, part: Any) -> Any:
    """M[i, part], of a matrix of `Blocks`."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load(_address(context, builder, signature, values))

    return _block_in(M)(M, i, part), generate


@intrinsic
def store(typing: Any, M: Any, i: Any, part: Any, block: Any) -> Any:
    """M[i, part] = block"""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        builder.store(values[3], _address(context, builder, signature, values))

    return types.void(M, i, part, _block_in(M)), generate


@intrinsic
def prefetch(typing: Any, M: Any, i: Any, part: Any) -> Any:
    """Start bringing M[i, part] in from memory, without waiting for it."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        block = _address(context, builder, signature, values)
        for line in range(_block_in(M).lines):
            address = builder.bitcast(cgutils.gep(builder, block, 0, line), cgutils.voidptr_t)
            to_write, keep_near, is_data = _INT(1), _INT(3), _INT(1)
            _call(builder, "prefetch.p0", ir.VoidType(), address, to_write, keep_near, is_data)

    return types.void(M, i, part), generate


@intrinsic
def total(typing: Any, block: Any) -> Any:
    """The sum of a block's values."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        line = reduce(builder.fadd, cgutils.unpack_tuple(builder, values[0], block.lines))
        return _call(builder, f"vector.reduce.fadd.v{LINE}f32", _FLOAT, _FLOAT(-0.0), line)

    return types.float32(block), generate


def _lines(context: Any, builder: Any, value: Any, kind: Any, count: int) -> list[Any]:
    """A block's lines, or as many lines filled with a number."""
    if isinstance(kind, Block):
        return cgutils.unpack_tuple(builder, value, count)
    number = context.cast(builder, value, kind, types.float32)
    first = builder.insert_element(_LINE(None), number, _INT(0))
    return [builder.shuffle_vector(first, first, ir.VectorType(_INT, LINE)(None))] * count


def _define(function: Callable[..., Any], instruction: Callable[..., Any]) -> None:
    def result_type(a: Any, b: Any) -> Block | None:
        return a if isinstance(a, Block) else b if isinstance(b, Block) else None

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        count, pairs = signature.return_type.lines, zip(values, signature.args, strict=True)
        a, b = (_lines(context, builder, value, kind, count) for value, kind in pairs)
        return cgutils.pack_array(builder, [instruction(builder, a[n], b[n]) for n in range(count)])

    type_callable(function)(lambda _: result_type)
    for kinds in ((Block, Block), (Block, types.Number), (types.Number, Block)):
        lower_builtin(function, *kinds)(generate)


_define(operator.add, ir.IRBuilder.fadd)
_define(operator.iadd, ir.IRBuilder.fadd)
_define(operator.sub, ir.IRBuilder.fsub)
_define(operator.mul, ir.IRBuilder.fmul)
_define(operator.truediv, ir.IRBuilder.fdiv)
_define(operator.pow, lambda builder, a, b: _call(builder, f"pow.v{LINE}f32", _LINE, a, b))
_define(min, lambda builder, a, b: builder.select(builder.fcmp_ordered("<", a, b), a, b))
_define(max, lambda builder, a, b: builder.select(builder.fcmp_ordered(">", a, b), a, b))
