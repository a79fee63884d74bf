"""Classes that work the same in kernels and in Python.

numba's own classes are allocated one by one, which would take longer than a whole update. A `Record` is a few values
that stay in registers. Its properties and methods are compiled into their callers, and a subclass may override them.
"""

import math
import operator
from collections.abc import Callable, Iterator
from functools import cache
from inspect import Parameter, Signature, get_annotations
from typing import Any, ClassVar, TypeVar

from numba import typeof, types
from numba.core import cgutils
from numba.core.errors import TypingError
from numba.core.imputils import RefType, impl_ret_borrowed, iternext_impl
from numba.core.typing.templates import AbstractTemplate, AttributeTemplate
from numba.extending import (
    infer_getattr,
    is_jitted,
    lower_builtin,
    lower_getattr_generic,
    lower_setattr_generic,
    models,
    overload,
    register_model,
    type_callable,
)
from numba.np.arrayobj import populate_array
from numpy.typing import NDArray

from gridkin.core.compiled import inline

Value = TypeVar("Value")


class Record:
    """A subclass annotates its fields, which cannot change. With `__len__` and `__getitem__`, it is a sequence."""

    _fields: ClassVar[tuple[str, ...]] = ()

    def __init_subclass__(cls) -> None:
        cls._fields = (*cls._fields, *get_annotations(cls))
        lower_builtin(cls, types.VarArg(types.Any))(_construct)

        def typed(*fields: Any) -> _RecordType:
            return _RecordType(cls, tuple(map(types.unliteral, fields)))

        typed.__signature__ = Signature([Parameter(name, Parameter.POSITIONAL_OR_KEYWORD) for name in cls._fields])  # type: ignore[attr-defined]
        type_callable(cls)(lambda _: typed)

    def __init__(self, *values: Any) -> None:
        self.__dict__.update(zip(self._fields, values, strict=True))

    def __setattr__(self, name: str, value: Any) -> None:
        if getattr(getattr(type(self), name, None), "fset", None) is None:
            raise AttributeError(f"{name} cannot be set here")
        super().__setattr__(name, value)

    def __iter__(self) -> Iterator[Any]:
        return (self[index] for index in range(len(self)))  # type: ignore[index, arg-type]


def reference_to(value: Value) -> Value:
    """A named tuple by its address, so that a record that holds it is small. It lasts until the kernel returns."""
    return value


def value_of(reference: Value) -> Value:
    """The reverse of `reference_to`. Handing an address to another kernel would force the whole tuple into memory."""
    return reference


def view_of(array: NDArray[Any], start: int, shape: tuple[int, ...], can_change: bool) -> NDArray[Any]:
    """Consecutive elements of a contiguous array, in a shape. A kernel counts no reference, and checks nothing."""
    view = array.ravel()[start : start + math.prod(shape)].reshape(shape)
    view.flags.writeable = can_change
    return view


def result_type(part: Any, record: Record) -> Any:
    """Compile a function of one record, whose named tuples stand for references. Returns numba's type of its result."""
    fields = (typeof(getattr(record, name)) for name in record._fields)
    given = (_RecordType(type(record), tuple(map(_referred_if_tuple, fields))),)
    part.compile(given)
    return part.overloads[given].signature.return_type


# The rest teaches those to numba.


class _RecordType(types.IterableType):  # type: ignore[misc]
    def __init__(self, kind: type[Record], fields: tuple[Any, ...]) -> None:
        self.kind, self.fields = kind, fields
        super().__init__(f"{kind.__name__}[{', '.join(map(str, fields))}]")

    @property
    def key(self) -> Any:
        return self.kind, self.fields

    @property
    def iterator_type(self) -> "_IteratorType":
        return _IteratorType(self)


class _IteratorType(types.SimpleIteratorType):  # type: ignore[misc]
    def __init__(self, sequence: _RecordType) -> None:
        self.sequence = sequence
        super().__init__(f"iter({sequence})", _compile(sequence, "__getitem__", types.intp).signature.return_type)


class _ReferenceType(types.Type):  # type: ignore[misc]
    def __init__(self, target: Any) -> None:
        self.target = target
        super().__init__(f"&{target.instance_class.__name__}")

    @property
    def key(self) -> Any:
        return self.target


def _referred_if_tuple(kind: Any) -> Any:
    return _ReferenceType(kind) if isinstance(kind, types.BaseNamedTuple) else kind


@register_model(_RecordType)
class _RecordModel(models.StructModel):  # type: ignore[misc]
    def __init__(self, manager: Any, record: _RecordType) -> None:
        super().__init__(manager, record, [(f"field{index}", field) for index, field in enumerate(record.fields)])


@register_model(_IteratorType)
class _IteratorModel(models.StructModel):  # type: ignore[misc]
    def __init__(self, manager: Any, iterator: _IteratorType) -> None:
        index = types.EphemeralPointer(types.intp)
        super().__init__(manager, iterator, [("sequence", iterator.sequence), ("index", index)])


@register_model(_ReferenceType)
class _ReferenceModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, reference: _ReferenceType) -> None:
        super().__init__(manager, reference, manager.lookup(reference.target).get_value_type().as_pointer())


@cache
def _part(function: Callable[..., Any]) -> Any:
    return function if is_jitted(function) else inline(function)


def _compile(record: _RecordType, name: str, *arguments: Any) -> Any:
    """A method, or a property's getter or, given an argument, its setter."""
    member = getattr(record.kind, name)
    if isinstance(member, property) and (member := member.fset if arguments else member.fget) is None:
        raise TypingError(f"{name} cannot be set here")
    part, given = _part(member), (record, *map(types.unliteral, arguments))
    part.compile(given)
    return part.overloads[given]


def _call(context: Any, builder: Any, compiled: Any, *arguments: Any) -> Any:
    context.add_linking_libs([compiled.library])
    return context.call_internal(builder, compiled.fndesc, compiled.signature, arguments)


def _construct(context: Any, builder: Any, signature: Any, fields: Any) -> Any:
    return cgutils.pack_struct(builder, fields)


@cache
def _method(name: str) -> Any:
    def call(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return _call(context, builder, _compile(signature.args[0], name, *signature.args[1:]), *arguments)

    class Method(AbstractTemplate):  # type: ignore[misc]
        key = _RecordType, name

        def generic(self, arguments: Any, keywords: Any) -> Any:
            found = None if keywords else _compile(self.this, name, *arguments).signature
            return found and found.replace(args=found.args[1:], recvr=self.this)

    lower_builtin(Method.key, _RecordType, types.VarArg(types.Any))(call)
    return Method


@infer_getattr
class _RecordAttributes(AttributeTemplate):  # type: ignore[misc]
    key = _RecordType

    def generic_resolve(self, record: _RecordType, name: str) -> Any:
        if name in record.kind._fields:
            return record.fields[record.kind._fields.index(name)]
        if name == "__class__":
            return self.context.resolve_value_type(record.kind)
        if isinstance(member := getattr(record.kind, name, None), property):
            return _compile(record, name).signature.return_type
        return types.BoundFunction(_method(name), record) if callable(member) else None


@lower_getattr_generic(_RecordType)  # type: ignore[untyped-decorator]
def _get(context: Any, builder: Any, record: _RecordType, value: Any, name: str) -> Any:
    if name in record.kind._fields:
        return builder.extract_value(value, record.kind._fields.index(name))
    return context.get_dummy_value() if name == "__class__" else _call(context, builder, _compile(record, name), value)


@lower_setattr_generic(_RecordType)  # type: ignore[untyped-decorator]
def _set(context: Any, builder: Any, signature: Any, arguments: Any, name: str) -> None:
    if name in signature.args[0].kind._fields:
        raise TypingError(f"{name} cannot be set here")
    _call(context, builder, _compile(signature.args[0], name, signature.args[1]), *arguments)


@lower_builtin("getiter", _RecordType)  # type: ignore[untyped-decorator]
def _iterate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    return cgutils.pack_struct(builder, [arguments[0], cgutils.alloca_once_value(builder, cgutils.intp_t(0))])


@lower_builtin("iternext", _IteratorType)  # type: ignore[untyped-decorator]
@iternext_impl(RefType.UNTRACKED)  # type: ignore[untyped-decorator]
def _next(context: Any, builder: Any, signature: Any, arguments: Any, result: Any) -> None:
    record, (sequence, place) = signature.args[0].sequence, cgutils.unpack_tuple(builder, arguments[0], 2)
    index = builder.load(place)
    has_next = builder.icmp_signed("<", index, _call(context, builder, _compile(record, "__len__"), sequence))
    result.set_valid(has_next)
    with builder.if_then(has_next):
        result.yield_(_call(context, builder, _compile(record, "__getitem__", types.intp), sequence, index))
        builder.store(builder.add(index, index.type(1)), place)


def _add_operator(function: Any, name: str, call: Callable[..., Any]) -> None:
    def choose(*given: Any) -> Any:
        return call if isinstance(given[0], _RecordType) and name in dir(given[0].kind) else None

    overload(function, jit_options={"forceinline": True}, strict=False)(choose)


_add_operator(len, "__len__", lambda record: record.__len__())
_add_operator(operator.getitem, "__getitem__", lambda record, index: record.__getitem__(index))
_add_operator(operator.eq, "__eq__", lambda record, other: record.__eq__(other))
_add_operator(operator.lt, "__lt__", lambda record, other: record.__lt__(other))
_add_operator(operator.gt, "__lt__", lambda record, other: other.__lt__(record))
_add_operator(operator.ne, "__eq__", lambda record, other: not record.__eq__(other))


@type_callable(reference_to)  # type: ignore[untyped-decorator]
def _referring(context: Any) -> Any:
    return lambda value: _ReferenceType(value)


@lower_builtin(reference_to, types.BaseNamedTuple)  # type: ignore[untyped-decorator]
def _refer(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    return cgutils.alloca_once_value(builder, arguments[0])


@type_callable(value_of)  # type: ignore[untyped-decorator]
def _valuing(context: Any) -> Any:
    return lambda reference: reference.target


@lower_builtin(value_of, _ReferenceType)  # type: ignore[untyped-decorator]
def _value(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    return impl_ret_borrowed(context, builder, signature.return_type, builder.load(arguments[0]))


@infer_getattr
class _ReferenceAttributes(AttributeTemplate):  # type: ignore[misc]
    key = _ReferenceType

    def generic_resolve(self, reference: _ReferenceType, name: str) -> Any:
        """A named tuple inside it is a reference too."""
        return _referred_if_tuple(reference.target[reference.target.fields.index(name)])


@lower_getattr_generic(_ReferenceType)  # type: ignore[untyped-decorator]
def _follow(context: Any, builder: Any, reference: _ReferenceType, address: Any, name: str) -> Any:
    index = reference.target.fields.index(name)
    field, address = reference.target[index], cgutils.gep_inbounds(builder, address, 0, index)
    if isinstance(field, types.BaseNamedTuple):
        return address
    return impl_ret_borrowed(context, builder, field, builder.load(address))


@type_callable(view_of)  # type: ignore[untyped-decorator]
def _viewing(context: Any) -> Any:
    def typed(array: Any, start: Any, shape: Any, can_change: Any) -> Any:
        is_known = isinstance(can_change, types.BooleanLiteral)
        return array.copy(ndim=len(shape), readonly=not can_change.literal_value) if is_known else None

    return typed


@lower_builtin(view_of, types.Array, types.Integer, types.BaseTuple, types.Any)  # type: ignore[untyped-decorator]
def _view(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    whole, shape = context.make_array(signature.args[0])(context, builder, arguments[0]), arguments[2]
    lengths, strides = cgutils.unpack_tuple(builder, shape), [cgutils.intp_t(signature.args[0].dtype.bitwidth // 8)]
    for length in lengths[:0:-1]:
        strides.insert(0, builder.mul(strides[0], length))
    view = context.make_array(signature.return_type)(context, builder)
    return populate_array(
        view, builder.gep(whole.data, [arguments[1]]), lengths, strides, strides[-1], None
    )._getvalue()
