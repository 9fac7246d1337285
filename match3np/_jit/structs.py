"""C-like structs that compiled code passes by reference, and that Python sees as NumPy records.

Unlike arrays they cost no reference counts, and unlike numba's records they can hold bitboards.
"""

import functools
import operator
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Generic, TypeVar, get_args, get_origin

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.typing.templates import AbstractTemplate, AttributeTemplate, infer_getattr, infer_global
from numba.extending import (
    intrinsic,
    lower_builtin,
    lower_getattr_generic,
    lower_setattr_generic,
    models,
    register_model,
)
from numpy.typing import NDArray

from match3np._jit.symbols import BOUNDSCHECK
from match3np._jit.vectors import BITBOARD, I8, I64, NUMBERS, REALS, Bitboard, Numbers, Reals, stack_room, touching_only

_ALIGNMENT = 32
_SCALARS: dict[Any, tuple[Any, np.dtype[Any]]] = {
    int: (types.int64, np.dtype(np.int64)),
    float: (types.float64, np.dtype(np.float64)),
    np.uint64: (types.uint64, np.dtype(np.uint64)),
    np.uint32: (types.uint32, np.dtype(np.uint32)),
    Bitboard: (BITBOARD, np.dtype((np.uint16, 16))),
    Numbers: (NUMBERS, np.dtype((np.uint32, 16))),
    Reals: (REALS, np.dtype((np.float32, 16))),
}

Item = TypeVar("Item")


class Row(Generic[Item]):
    """A field that holds a fixed number of items, declared as `Annotated[Row[int], 8]`."""

    if TYPE_CHECKING:

        def __getitem__(self, index: int) -> Item: ...
        def __setitem__(self, index: int, value: Item) -> None: ...


class Reference(types.Type):
    """An address, and a word that travels with it and that LLVM can therefore know as a constant."""

    layout: tuple[Any, ...]

    @property
    def key(self) -> Any:
        """numba takes two types with one key for the same."""
        return self.name, self.layout

    def __hash__(self) -> int:
        return hash(self.name)


class _StructType(Reference):
    def __init__(self, name: str, fields: dict[str, tuple[Any, int]], size: int) -> None:
        self.fields, self.size, self.layout = fields, size, tuple(fields.items())
        super().__init__(name)


class _RowType(Reference):
    def __init__(self, field: str, item: Any, item_size: int, length: int) -> None:
        self.item, self.item_size, self.length = self.layout = item, item_size, length
        super().__init__(field)


@register_model(_StructType)
@register_model(_RowType)
class _ReferenceModel(models.StructModel):
    def __init__(self, manager: Any, reference: Reference) -> None:
        super().__init__(manager, reference, [("address", types.voidptr), ("tag", types.int64)])


class Struct:
    """Subclasses declare their fields as annotations."""

    dtype: ClassVar[np.dtype[Any]]
    numba_type: ClassVar[_StructType]

    def __init_subclass__(cls) -> None:
        kinds = {
            name: _describe(f"{cls.__name__}.{name}", annotation) for name, annotation in cls.__annotations__.items()
        }
        offsets, size = [], 0
        for _, dtype in kinds.values():
            offsets.append(_rounded_up(size, _ALIGNMENT if dtype.itemsize % _ALIGNMENT == 0 else dtype.alignment))
            size = offsets[-1] + dtype.itemsize
        size = _rounded_up(size, _ALIGNMENT)
        formats = [dtype for _, dtype in kinds.values()]
        cls.dtype = np.dtype({"names": list(kinds), "formats": formats, "offsets": offsets, "itemsize": size})
        fields = {name: (kinds[name][0], offset) for name, offset in zip(kinds, offsets, strict=True)}
        cls.numba_type = _StructType(cls.__name__, fields, size)

    @classmethod
    def allocate(cls, n: int = 1, size: int | None = None) -> NDArray[np.uint8]:
        """Zeroed memory for n structs, one in each row, as kernels take it. A `size` leaves off the end of each."""
        size = size or cls.dtype.itemsize
        spare = np.zeros(n * size + _ALIGNMENT, np.uint8)
        start = -spare.ctypes.data % _ALIGNMENT
        return spare[start : start + n * size].reshape(n, size)

    @classmethod
    def records(cls, memory: NDArray[np.uint8]) -> Any:
        """The same memory, with named fields."""
        return memory.view(_cut_short(cls.dtype, memory.shape[1]))[:, 0]


def _rounded_up(size: int, unit: int) -> int:
    return -(-size // unit) * unit


@functools.cache
def _cut_short(dtype: Any, size: int) -> np.dtype[Any]:
    """With fewer items in the row that ends it."""
    if size == dtype.itemsize:
        return dtype
    if dtype.names is None:
        return np.dtype((dtype.base, (size * dtype.shape[0] // dtype.itemsize, *dtype.shape[1:])))
    formats, offsets = map(list, zip(*dtype.fields.values(), strict=True))
    formats[-1] = _cut_short(formats[-1], size - offsets[-1])
    return np.dtype({"names": dtype.names, "formats": formats, "offsets": offsets, "itemsize": size})


def _describe(field: str, annotation: Any) -> tuple[Any, np.dtype[Any]]:
    if get_origin(annotation) is Annotated:
        row, length = get_args(annotation)
        item, dtype = _describe(field, get_args(row)[0])
        return _RowType(field, item, dtype.itemsize, length), np.dtype((dtype.base, (length, *dtype.shape)))
    return _SCALARS.get(annotation) or (annotation.numba_type, annotation.dtype)


def refer(builder: Any, address: Any, tag: Any = None) -> Any:
    return cgutils.pack_struct(builder, [builder.bitcast(address, I8.as_pointer()), I64(-1) if tag is None else tag])


def _offset(builder: Any, reference: Any, offset: Any) -> Any:
    return builder.gep(builder.extract_value(reference, 0), [offset], inbounds=True)


def _load(context: Any, builder: Any, field: str, kind: Any, address: Any) -> Any:
    if isinstance(kind, Reference):
        return refer(builder, address)
    pointer = builder.bitcast(address, context.get_value_type(kind).as_pointer())
    return touching_only(builder, builder.load(pointer, align=4), field)


def _store(context: Any, builder: Any, field: str, address: Any, value: Any) -> Any:
    touching_only(builder, builder.store(value, builder.bitcast(address, value.type.as_pointer()), align=4), field)
    return context.get_dummy_value()


@infer_getattr
class _Fields(AttributeTemplate):
    key = _StructType

    def generic_resolve(self, struct: _StructType, name: str) -> Any:
        return struct.fields[name][0] if name in struct.fields else None


@lower_getattr_generic(_StructType)
def _get_field(context: Any, builder: Any, struct: _StructType, reference: Any, name: str) -> Any:
    kind, offset = struct.fields[name]
    return _load(context, builder, f"{struct}.{name}", kind, _offset(builder, reference, I64(offset)))


@lower_setattr_generic(_StructType)
def _set_field(context: Any, builder: Any, signature: Any, arguments: Any, name: str) -> Any:
    struct, value_kind = signature.args
    kind, offset = struct.fields[name]
    value = context.cast(builder, arguments[1], value_kind, kind)
    return _store(context, builder, f"{struct}.{name}", _offset(builder, arguments[0], I64(offset)), value)


@infer_global(operator.getitem)
class _GetItem(AbstractTemplate):
    def generic(self, arguments: Any, keywords: Any) -> Any:
        row = arguments[0]
        return row.item(row, types.int64) if isinstance(row, _RowType) else None


@infer_global(operator.setitem)
class _SetItem(AbstractTemplate):
    def generic(self, arguments: Any, keywords: Any) -> Any:
        row = arguments[0]
        return types.void(row, types.int64, row.item) if isinstance(row, _RowType) else None


def _item_address(context: Any, builder: Any, row: _RowType, reference: Any, index: Any) -> Any:
    if BOUNDSCHECK:
        cgutils.do_boundscheck(context, builder, index, I64(row.length))
    return _offset(builder, reference, builder.mul(index, I64(row.item_size)))


@lower_builtin(operator.getitem, _RowType, types.int64)
def _get_item(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    row = signature.args[0]
    return _load(context, builder, row.name, row.item, _item_address(context, builder, row, *arguments))


@lower_builtin(operator.setitem, _RowType, types.int64, types.Any)
def _set_item(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    row = signature.args[0]
    address = _item_address(context, builder, row, *arguments[:2])
    return _store(context, builder, row.name, address, arguments[2])


def viewer(struct: type[Struct]) -> Any:
    """A compiled function `(memory, i)` that gives the i-th struct in memory from `allocate`."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        memory, index = context.make_array(signature.args[0])(context, builder, arguments[0]), arguments[1]
        if BOUNDSCHECK:
            cgutils.do_boundscheck(context, builder, index, builder.extract_value(memory.shape, 0))
        return refer(builder, builder.gep(memory.data, [builder.mul(index, builder.extract_value(memory.shape, 1))]))

    def view(_: Any, memory: Any, index: Any) -> Any:
        return struct.numba_type(memory, types.int64), emit

    return intrinsic(view)


def _emit_room(builder: Any, struct: _StructType) -> Any:
    memory = stack_room(builder, ir.ArrayType(I8, struct.size))
    memory.align = _ALIGNMENT
    return refer(builder, memory)


def on_stack(struct: type[Struct]) -> Any:
    """A compiled function that gives a struct whose fields are not set. It lasts until the calling function returns."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return _emit_room(builder, struct.numba_type)

    return intrinsic(lambda _: (struct.numba_type(), emit))


def _emit_copy(builder: Any, struct: _StructType, target: Any, source: Any) -> None:
    addresses = (builder.extract_value(reference, 0) for reference in (target, source))
    cgutils.raw_memcpy(builder, *addresses, I64(struct.size), 1)


@intrinsic
def copy_into(_: Any, target: Any, source: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        _emit_copy(builder, target, *arguments)
        return context.get_dummy_value()

    return types.void(target, target), emit


@intrinsic
def tagged(_: Any, struct: Any, tag: Any) -> Any:
    """The same struct, by a reference with another tag. A new reference has all bits of its tag set."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.insert_value(*arguments, 1)

    return struct(struct, types.int64), emit


@intrinsic
def tag_of(_: Any, struct: Any) -> Any:
    return types.int64(struct), lambda context, builder, signature, arguments: builder.extract_value(arguments[0], 1)


class _VolatileLoad(ir.LoadInstr):
    """llvmlite offers only atomic loads, after which LLVM would reload the whole state."""

    def descr(self, parts: list[str]) -> None:
        super().descr(parts)
        parts[-1] = parts[-1].replace("load", "load volatile", 1)


@intrinsic
def is_raised(_: Any, flag: Any) -> Any:
    """Whether the first item of a row, which another thread may set at any time, is other than 0."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        load = _VolatileLoad(builder.block, builder.bitcast(builder.extract_value(arguments[0], 0), I64.as_pointer()))
        builder._insert(load)
        return builder.icmp_unsigned("!=", load, I64(0))

    return types.boolean(flag), emit
