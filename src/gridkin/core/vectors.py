"""256-bit vectors for numba kernels, and a few scalar instructions that numba lacks.

LLVM vectorises plain loops, but cannot carry a row's sums in registers to the next row, nor look bytes up in a table.
These can. They are portable: LLVM splits them to suit the processor. A vector has the lanes of the array that it came
from. `+ - & | ^ << >>` work lane by lane. `==` and the signed `>` give lanes of all ones or all zeros. An integer on
the right stands for itself in every lane. Offsets count elements from the start of a contiguous array, unchecked.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import njit, types
from numba.core import cgutils
from numba.core.registry import cpu_target
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

from gridkin.core.compiled import also_in_python

BITS = 256
_I8, _I32, _I64, _I128 = (ir.IntType(width) for width in (8, 32, 64, 128))


class Vector(types.Type):  # type: ignore[misc]
    def __init__(self, width: int) -> None:
        self.llvm = ir.VectorType(ir.IntType(width), BITS // width)
        super().__init__(name=f"Vector{width}")


@register_model(Vector)
class _InRegister(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, vector: Vector) -> None:
        super().__init__(manager, vector, vector.llvm)


def _generator(emit: Callable[..., Any]) -> Callable[..., Any]:
    """numba's form of `emit(builder, *values)`. Integers arrive as 64 bits, and arrays as pointers to their data."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        def lowered(kind: Any, value: Any) -> Any:
            if isinstance(kind, types.Array):
                data = context.make_array(kind)(context, builder, value).data
                return builder.bitcast(data, context.get_data_type(kind.dtype).as_pointer())
            return value if isinstance(kind, Vector) else context.cast(builder, value, kind, types.uint64)

        return emit(builder, *map(lowered, signature.args, arguments))

    return generate


def _instruction(result: Callable[..., Any]) -> Callable[[Callable[..., Any]], Any]:
    """Make `emit(builder, *values)` callable in kernels. `result` gives its type from those of its arguments."""

    def decorate(emit: Callable[..., Any]) -> Any:
        def typed(*kinds: Any) -> Any:
            return result(*kinds)(*kinds), _generator(emit)

        # numba reads the number of arguments from the signature.
        by_arity = {
            1: lambda _, a: typed(a),
            2: lambda _, a, b: typed(a, b),
            3: lambda _, a, b, c: typed(a, b, c),
        }
        instruction = intrinsic(by_arity[emit.__code__.co_argcount - 1])
        return also_in_python(instruction, njit(lambda *values: instruction(*values)))

    return decorate


def _first(kind: Any, *_: Any) -> Any:
    return kind


def _call(builder: Any, name: str, result: Any, *values: Any) -> Any:
    signature = ir.FunctionType(result, [value.type for value in values])
    return builder.call(cgutils.get_or_insert_function(builder.module, signature, name), values)


def _named(operation: str, vector: Any) -> str:
    return f"llvm.{operation}.v{vector.type.count}i{vector.type.element.width}"


def _spread(builder: Any, like: Any, value: Any) -> Any:
    if value.type == like.type:
        return value
    one = builder.insert_element(like.type(None), builder.trunc(value, like.type.element), _I32(0))
    return builder.shuffle_vector(one, one, ir.VectorType(_I32, like.type.count)(None))


def _address(builder: Any, data: Any, offset: Any, kind: Any) -> Any:
    return builder.bitcast(builder.gep(data, [offset]), kind.as_pointer())


@_instruction(lambda array, _: Vector(array.dtype.bitwidth))
def load(builder: Any, data: Any, offset: Any) -> Any:
    return builder.load(_address(builder, data, offset, Vector(data.type.pointee.width).llvm), align=1)


@_instruction(lambda *_: types.void)
def store(builder: Any, data: Any, offset: Any, vector: Any) -> None:
    builder.store(vector, _address(builder, data, offset, vector.type), align=1)


@_instruction(lambda mask, *_: mask)
def select(builder: Any, mask: Any, chosen: Any, otherwise: Any) -> Any:
    """`chosen` in the lanes where `mask` is all ones."""
    where = builder.icmp_signed("<", mask, mask.type(None))
    return builder.select(where, _spread(builder, mask, chosen), _spread(builder, mask, otherwise))


@_instruction(_first)
def maximum(builder: Any, a: Any, b: Any) -> Any:
    """The larger of each two signed lanes."""
    return _call(builder, _named("smax", a), a.type, a, b)


@_instruction(_first)
def minimum(builder: Any, a: Any, b: Any) -> Any:
    """The smaller of each two signed lanes."""
    return _call(builder, _named("smin", a), a.type, a, b)


@_instruction(_first)
def add_saturating(builder: Any, a: Any, b: Any) -> Any:
    """A signed sum that is out of range becomes the nearest that is not."""
    return _call(builder, _named("sadd.sat", a), a.type, a, b)


@_instruction(_first)
def ones(builder: Any, vector: Any) -> Any:
    """The number of set bits in each lane."""
    return _call(builder, _named("ctpop", vector), vector.type, vector)


@_instruction(lambda _: types.int64)
def total(builder: Any, vector: Any) -> Any:
    """The sum of the lanes, unsigned."""
    wide = builder.zext(vector, ir.VectorType(_I32 if vector.type.element == _I8 else _I64, vector.type.count))
    return builder.zext(_call(builder, _named("vector.reduce.add", wide), wide.type.element, wide), _I64)


@_instruction(lambda _: types.boolean)
def is_zero(builder: Any, vector: Any) -> Any:
    whole = ir.IntType(BITS)
    return builder.icmp_unsigned("==", builder.bitcast(vector, whole), whole(0))


@_instruction(lambda _: types.uint64)
def as_bits(builder: Any, mask: Any) -> Any:
    """A bit for each lane of a mask, the first of them lowest."""
    where = builder.icmp_signed("<", mask, mask.type(None))
    return builder.zext(builder.bitcast(where, ir.IntType(mask.type.count)), _I64)


def byte_shuffle() -> str | None:
    """The processor's instruction that looks up a vector of bytes in a table of 16, if it has one."""
    target, _, features = cpu_target.target_context.codegen().magic_tuple()
    if target.startswith(("aarch64", "arm64")):
        return "llvm.aarch64.neon.tbl1.v16i8"
    instructions = {"+avx2": "llvm.x86.avx2.pshuf.b", "+ssse3": "llvm.x86.ssse3.pshuf.b.128"}
    return next((name for feature, name in instructions.items() if feature in features.split(",")), None)


def _lanes(builder: Any, a: Any, b: Any, lanes: range) -> Any:
    """The given lanes, counted through `a` and then `b`."""
    return builder.shuffle_vector(a, b, ir.VectorType(_I32, len(lanes))(list(lanes)))


@_instruction(_first)
def look_up(builder: Any, table: Any, index: Any) -> Any:
    """`table[index]` for bytes with `index < 16`, whose 16 entries are given twice. It needs a `byte_shuffle`."""
    if "avx2" in (name := str(byte_shuffle())):
        return _call(builder, name, table.type, table, index)
    entries = _lanes(builder, table, table, range(16))
    halves = (_lanes(builder, index, index, range(first, first + 16)) for first in (0, 16))
    low, high = (_call(builder, name, entries.type, entries, half) for half in halves)
    return _lanes(builder, low, high, range(32))


@_instruction(lambda _, __, index: index)
def look_up_pairs(builder: Any, data: Any, offset: Any, index: Any) -> Any:
    """Look up bytes two at a time, in 65,536 pairs from `offset`. It is for a processor with no `byte_shuffle`."""
    pairs = builder.bitcast(index, Vector(16).llvm)
    table = _address(builder, data, offset, pairs.type.element)
    for lane in map(_I32, range(pairs.type.count)):
        entry = builder.gep(table, [builder.zext(builder.extract_element(pairs, lane), _I64)])
        pairs = builder.insert_element(pairs, builder.load(entry), lane)
    return builder.bitcast(pairs, index.type)


def _define(symbol: Any, emit: Callable[[Any, Any, Any], Any]) -> None:
    def typed(a: Any, b: Any) -> Any:
        return a if isinstance(a, Vector) else None

    generate = _generator(lambda builder, a, b: emit(builder, a, _spread(builder, a, b)))
    type_callable(symbol)(lambda _: typed)
    for right in (Vector, types.Integer):
        lower_builtin(symbol, Vector, right)(generate)


_define(operator.add, ir.IRBuilder.add)
_define(operator.sub, ir.IRBuilder.sub)
_define(operator.and_, ir.IRBuilder.and_)
_define(operator.or_, ir.IRBuilder.or_)
_define(operator.xor, ir.IRBuilder.xor)
_define(operator.lshift, ir.IRBuilder.shl)
_define(operator.rshift, ir.IRBuilder.lshr)
_define(operator.eq, lambda builder, a, b: builder.sext(builder.icmp_signed("==", a, b), a.type))
_define(operator.gt, lambda builder, a, b: builder.sext(builder.icmp_signed(">", a, b), a.type))


@_instruction(lambda *_: types.uint64)
def load_word(builder: Any, data: Any, offset: Any) -> Any:
    """Eight bytes from any offset, the first of them lowest."""
    return builder.load(_address(builder, data, offset, _I64), align=1)


@_instruction(lambda *_: types.void)
def add_to_word(builder: Any, data: Any, offset: Any, value: Any) -> None:
    """Add to the eight bytes from any offset as one number, the first of them lowest."""
    address = _address(builder, data, offset, _I64)
    builder.store(builder.add(builder.load(address, align=1), value), address, align=1)


@_instruction(lambda _: types.int64)
def count_bits(builder: Any, word: Any) -> Any:
    return _call(builder, "llvm.ctpop.i64", _I64, word)


@_instruction(lambda _: types.int64)
def lowest_bit(builder: Any, word: Any) -> Any:
    """The position of the lowest bit that is set."""
    return _call(builder, "llvm.cttz.i64", _I64, word, ir.IntType(1)(0))


@_instruction(lambda *_: types.int64)
def high_product(builder: Any, a: Any, b: Any) -> Any:
    """The top 64 bits of the unsigned product."""
    return builder.trunc(builder.lshr(builder.mul(builder.zext(a, _I128), builder.zext(b, _I128)), _I128(64)), _I64)


@_instruction(lambda *_: types.void)
def prefetch(builder: Any, data: Any, offset: Any) -> None:
    _call(builder, "llvm.prefetch.p0", ir.VoidType(), _address(builder, data, offset, _I8), _I32(0), _I32(3), _I32(1))
