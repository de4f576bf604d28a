"""Prints the IR operations that allocate, read and write memory."""

from boardgames.compiler import ir
from boardgames.compiler.emit.module import FITS_COMMITTED, Module
from boardgames.compiler.emit.network import network_function
from boardgames.compiler.emit.writer import LIKELY, UNPREDICTABLE, Writer
from boardgames.compiler.ir import FLAG, POINTER, WORD, Instruction, Operand, Register
from boardgames.system import memory

_SLACK = 32  # the spare bytes after a buffer whose size is not a constant
_MIN_GROWTH = 32  # the least number of items that a full list gets room for
_ATOMIC_ORDERINGS = {"shared": "unordered", "flags": "monotonic"}


def enlarge_function(module: Module) -> ir.Function:
    """`enlarge(items, length, capacity, item_size)`, which returns a larger copy."""
    items, store, is_allowed = Register(POINTER), Register(POINTER), Register(FLAG)
    length, capacity, size, used, room = (Register(WORD) for _ in range(5))
    body = [
        Instruction("icmp", WORD, (capacity, ir.MOST_ITEMS), (is_allowed,), "sle"),
        Instruction("check", FLAG, (is_allowed,), (), module.out_of_memory),
        Instruction("mul", WORD, (capacity, size), (room,)),
        Instruction("mul", WORD, (length, size), (used,)),
        Instruction("allocate", POINTER, (room,), (store,), 1),
        Instruction("copy", WORD, (store, items, used), (), 1),
    ]
    end = Instruction("return", operands=(store,))
    block = ir.BasicBlock((items, length, capacity, size), body, end)
    return ir.Function("enlarge", noinline=True, blocks=[block], results=(POINTER,))


class MemoryEmitter(Writer):
    def _op_context(self, inst: Instruction) -> None:
        self._let("getelementptr i8, ptr %context, i64 0", *inst.results)

    def _op_offset(self, inst: Instruction) -> None:
        operands = self._typed(inst.operands[:2], (POINTER, WORD))
        self._let(f"getelementptr inbounds [{inst.detail} x i8], {operands}", *inst.results)

    _op_item = _op_offset  # Its third operand is the length of the sequence.

    def _op_clamped_item(self, inst: Instruction) -> None:
        """The address of an item, or of the first one if the index is out of range."""
        base, index, length = map(self._value, inst.operands, (POINTER, WORD, WORD))
        index = self._let(f"freeze i64 {index}")
        within = self._let(f"icmp ult i64 {index}, {length}")
        index = self._let(f"select i1 {within}, i64 {index}, i64 0{UNPREDICTABLE}")
        self._let(f"getelementptr [{inst.detail} x i8], ptr {base}, i64 {index}", *inst.results)

    def _access(self, inst: Instruction) -> tuple[str, str, str]:
        """The type in memory, the `atomic` keyword if needed, and the rest of a load or store."""
        access: ir.Access = inst.detail
        address = self._value(inst.operands[0], POINTER)
        if access.offset:
            address = self._let(f"getelementptr inbounds i8, ptr {address}, i64 {access.offset}")
        stored = f"i{8 * access.size}" if inst.type.startswith("i") else inst.type
        order = _ATOMIC_ORDERINGS.get(access.region, "")
        rest = f"ptr {address} {order}, align {access.size if order else 1}"
        return stored, "atomic" if order else "", rest + self._module.region(access.region)

    def _op_load(self, inst: Instruction) -> None:
        stored, atomic, rest = self._access(inst)
        load = f"load {atomic} {stored}, {rest}"
        if stored == inst.type:
            self._let(load, *inst.results)
        else:
            cast = "trunc" if inst.type == FLAG else "sext"
            self._let(f"{cast} {stored} {self._let(load)} to {inst.type}", *inst.results)

    def _op_store(self, inst: Instruction) -> None:
        stored, atomic, rest = self._access(inst)
        value = self._value(inst.operands[1], inst.type)
        if stored != inst.type:
            cast = "zext" if inst.type == FLAG else "trunc"
            value = self._let(f"{cast} {inst.type} {value} to {stored}")
        self._lines.append(f"store {atomic} {stored} {value}, {rest}")

    def _bytes(self, count: Operand, size: int) -> str:
        return self._let(f"mul nsw i64 {self._value(count, WORD)}, {size}")

    def _fill(self, name: str, target: Operand, source: str, count: Operand, size: int) -> None:
        place, length = f"ptr {self._value(target, POINTER)}", f"i64 {self._bytes(count, size)}"
        call = self._external("void", name, place, source, length, "i1 false")
        self._lines.append(call + self._module.region("items"))

    def _op_copy(self, inst: Instruction) -> None:
        target, source, count = inst.operands
        start = f"ptr {self._value(source, POINTER)}"
        self._fill("llvm.memmove.p0.p0.i64", target, start, count, inst.detail)

    def _op_copy_to_end(self, inst: Instruction) -> None:
        """A short copy is one vector. What it writes past the items falls in the buffer's slack."""
        target, source = (self._value(operand, POINTER) for operand in inst.operands[:2])
        is_short = self._let(f"icmp ule i64 {self._bytes(inst.operands[2], inst.detail)}, {_SLACK}")
        short, long, done = self._name(), self._name(), self._name()
        self._lines += [f"br i1 {is_short}, label {short}, label {long}", f"{short[1:]}:"]
        vector, region = f"<{_SLACK} x i8>", self._module.region("items")
        items = self._let(f"load {vector}, ptr {source}, align 1{region}")
        self._lines.append(f"store {vector} {items}, ptr {target}, align 1{region}")
        self._lines += [f"br label {done}", f"{long[1:]}:"]
        self._op_copy(inst)
        self._lines += [f"br label {done}", f"{done[1:]}:"]
        self._label = done

    def _op_clear(self, inst: Instruction) -> None:
        self._fill("llvm.memset.p0.i64", inst.operands[0], "i8 0", inst.operands[1], inst.detail)

    def _op_append(self, inst: Instruction) -> None:
        append: ir.Append = inst.detail
        items, counts, *scalars = inst.operands
        size = sum(size for _, size in append.slots)
        length = self._load(items, WORD, append.length)
        if not append.has_room:
            self._grow_if_full(items, length, append, size)
        store, place = self._load(items, POINTER, append.store), Register(POINTER)
        self._op_offset(Instruction("offset", POINTER, (store, length), (place,), size))
        offset = 0
        for scalar, (type, size) in zip(scalars, append.slots, strict=True):
            self._store(place, scalar, type, ir.Access("items", offset, size))
            offset += size
        more, longer = self._let(f"zext i1 {self._value(counts, FLAG)} to i64"), Register(WORD)
        self._let(f"add i64 {self._name(length)}, {more}", longer)
        self._store(items, longer, WORD, append.length)

    def _grow_if_full(self, items: Operand, length: Register, append: ir.Append, size: int) -> None:
        count, full, done = self._name(length), self._name(), self._name()
        fits = self._let(
            f"icmp slt i64 {count}, {self._name(self._load(items, WORD, append.capacity))}"
        )
        self._lines += [f"br i1 {fits}, label {done}, label {full}{LIKELY}", f"{full[1:]}:"]
        capacity, store = Register(WORD), Register(POINTER)
        self._let(f"add i64 {self._let(f'mul i64 {count}, 3')}, {_MIN_GROWTH}", capacity)
        operands = self._load(items, POINTER, append.store), length, capacity, size
        arguments = self._typed(operands, (POINTER, WORD, WORD, WORD))
        pair = self._let(f'call fastcc {{ptr}} @"enlarge"(ptr %context, {arguments})')
        self._let(f"extractvalue {{ptr}} {pair}, 0", store)
        self._store(items, capacity, WORD, append.capacity)
        self._store(items, store, POINTER, append.store)
        if append.is_watched:
            self._op_record_write(Instruction("record_write", POINTER, (items,)))
        self._lines += [f"br label {done}", f"{done[1:]}:"]
        self._label = done

    def _load(self, address: Operand, type: str, access: ir.Access) -> Register:
        self._op_load(Instruction("load", type, (address,), (result := Register(type),), access))
        return result

    def _store(self, address: Operand, value: Operand, type: str, access: ir.Access) -> None:
        self._op_store(Instruction("store", type, (address, value), (), access))

    def _op_scan(self, inst: Instruction) -> None:
        (lanes, size, test), (first, pattern) = inst.detail, inst.operands
        item, vector = f"i{8 * size}", f"<{lanes} x i{8 * size}>"
        place = f"ptr {self._value(first, POINTER)}, align 1{self._module.region('items')}"
        items = self._let(f"freeze {vector} {self._let(f'load {vector}, {place}')}")
        target = self._value(pattern, WORD)
        target = target if item == WORD else self._let(f"trunc i64 {target} to {item}")
        one = self._let(f"insertelement {vector} poison, {item} {target}, i32 0")
        mask = f"<{lanes} x i32> zeroinitializer"
        targets = self._let(f"shufflevector {vector} {one}, {vector} poison, {mask}")
        flags = self._let(f"icmp {test} {vector} {items}, {targets}")
        bits = self._let(f"bitcast <{lanes} x i1> {flags} to i{lanes}")
        self._let(f"{'bitcast' if lanes == 64 else 'zext'} i{lanes} {bits} to i64", *inst.results)

    def _op_equal_bytes(self, inst: Instruction) -> None:
        operands = zip(inst.operands, (POINTER, POINTER, WORD), strict=True)
        arguments = [f"{type} {self._value(operand, type)}" for operand, type in operands]
        order = self._let(self._external("i32", "memcmp", *arguments))
        self._let(f"icmp eq i32 {order}, 0", *inst.results)

    def _op_prefetch(self, inst: Instruction) -> None:
        hints = "i32 0", "i32 3", "i32 1"  # for reading, into all cache levels, as data
        call = self._external("void", "llvm.prefetch.p0", *self._arguments(inst), *hints)
        self._lines.append(call)

    def _op_forward(self, inst: Instruction) -> None:
        name = f"forward.{(row_type := f'i{8 * inst.detail}')}"
        self._module.declarations[name] = network_function(name, row_type)
        operands = self._typed(inst.operands, (POINTER, WORD, POINTER, POINTER, WORD))
        self._let(f"call fastcc double @{name}({operands})", *inst.results)

    def _op_local(self, inst: Instruction) -> None:
        name = self._name(*inst.results)
        self._prologue.insert(0, f"{name} = alloca [{inst.detail} x i8], align 8")

    def _op_allocate(self, inst: Instruction) -> None:
        size = self._bytes(inst.operands[0] if inst.operands else 1, inst.detail)
        slack = _SLACK if inst.operands and isinstance(inst.operands[0], Register) else 0
        size = self._let(f"and i64 {self._let(f'add i64 {size}, {slack + 7}')}, -8")
        start = self._get("top", POINTER, *inst.results)
        top = self._let(f"getelementptr i8, ptr {start}, i64 {size}")
        if memory.commit is None:
            fits = self._let(f"icmp ule ptr {top}, {self._get('end', POINTER)}")
        else:
            region = self._module.region("context")
            self._module.declarations["fits"] = FITS_COMMITTED.replace("<region>", region)
            fits = self._let(f"call fastcc i1 @fits(ptr %context, ptr {start}, ptr {top})")
        self._require(fits, self._module.out_of_memory)
        self._set("top", f"ptr {top}")

    _op_object = _op_allocate

    def _op_mark(self, inst: Instruction) -> None:
        self._let(f"ptrtoint ptr {self._get('top', POINTER)} to i64", inst.results[0])

    def _release_to(self, address: str) -> None:
        # The memory will be reused by other alias regions, so no access may move past this point.
        self._lines.append('fence syncscope("singlethread") seq_cst')
        self._set("top", f"ptr {self._let(f'inttoptr i64 {address} to ptr')}")

    def _op_release(self, inst: Instruction) -> None:
        self._release_to(self._value(inst.operands[0], WORD))

    def _op_watch(self, inst: Instruction) -> None:
        self._op_mark(inst)
        self._get("oldest_changed", WORD, inst.results[1])
        self._set("oldest_changed", "i64 -1")

    def _record_write(self, address: str) -> str:
        """Lowers the recorded address of the oldest object written, and returns its old value."""
        before = self._get("oldest_changed")
        least = self._let(self._external(WORD, "llvm.umin.i64", f"i64 {before}", f"i64 {address}"))
        self._set("oldest_changed", f"i64 {least}")
        return before

    def _op_record_write(self, inst: Instruction) -> None:
        pointer = self._value(inst.operands[0], POINTER)
        self._record_write(self._let(f"ptrtoint ptr {pointer} to i64"))

    def _op_unwatch(self, inst: Instruction) -> None:
        """Releases to the mark of `watch`, unless an object below that mark was written since."""
        mark, outer = (self._value(operand, WORD) for operand in inst.operands)
        safe = self._let(f"icmp uge i64 {self._record_write(outer)}, {mark}")
        top = self._let(f"ptrtoint ptr {self._get('top', POINTER)} to i64")
        self._release_to(self._let(f"select i1 {safe}, i64 {mark}, i64 {top}"))

    def _op_swap(self, inst: Instruction) -> None:
        """Exchanges the arena with the memory that outlasts a call."""
        for field in ("top", "end", "committed"):
            arena, lasting = self._get(field, POINTER), self._get(f"lasting_{field}", POINTER)
            self._set(field, f"ptr {lasting}")
            self._set(f"lasting_{field}", f"ptr {arena}")
