"""The operations that `library` is built from. They exist only in compiled code.

`infer.primitive_ops` generates the IR for each. A *record* is a tuple of fixed length or an
immutable object, held in registers. A *buffer* is a bare array in the arena, with no bounds checks.
"""

from typing import Any, NoReturn

from boardgames.compiler.reflection.classes import UNBOUND as UNBOUND


class Intrinsic:
    def __init__(self, name: str) -> None:
        self.__name__ = name

    def __call__(self, *arguments: Any) -> Any:
        raise NotImplementedError(f"{self.__name__} exists only in compiled code")


def deopt(reason: str) -> NoReturn:
    """Bails out if this line is reached, so that Python repeats the call (see `kernel`)."""
    raise NotImplementedError


def compile_error(advice: str) -> NoReturn:
    """Reports an obstacle, unless this line is dead code for the types at hand."""
    raise NotImplementedError


# Control
poll = Intrinsic("poll")  # lets `Kernel.abort` end a long loop here
yield_fields = Intrinsic("yield_fields")  # yields each field of a record, unrolled
yield_attributes = Intrinsic("yield_attributes")  # yields (name, value) pairs, unrolled
yield_items = Intrinsic("yield_items")  # yields each item of a tuple of static length, unrolled
is_short_test = Intrinsic("is_short_test")  # whether `any` or `all` loops over these few items
resume = Intrinsic("resume")  # the next item of a stored generator, or UNBOUND
start_loop = Intrinsic("start_loop")  # `iter`, but it always gives a generator
as_iterator = Intrinsic("as_iterator")  # wraps a user's iterator in a generator
call_special = Intrinsic("call_special")  # (value, name, *arguments): calls a method of its class
call_keeping_moves = Intrinsic("call_keeping_moves")  # calls a method's `kept_moves` version
dispatch = Intrinsic("dispatch")  # (function, up to 3 values): calls it for one type of each value

# Questions about types
is_known = Intrinsic("is_known")  # whether the value is a compile-time constant
is_fixed = Intrinsic("is_fixed")  # whether it is a tuple whose length is known when compiling
is_exactly = Intrinsic("is_exactly")  # (value, *classes): `isinstance` without subclasses
may_be_none = Intrinsic("may_be_none")
is_character = Intrinsic("is_character")
holds_characters = Intrinsic("holds_characters")  # whether it is a tuple of them, in memory
is_immutable = Intrinsic("is_immutable")  # whether it holds nothing that can change
is_plain_data = Intrinsic("is_plain_data")  # whether its `==` and hash run no code of a user's
holds_instances = Intrinsic("holds_instances")  # whether it holds objects of user classes
holds_memory = Intrinsic("holds_memory")  # whether it holds a pointer into the arena
holds_only = Intrinsic("holds_only")  # (tuple, *classes): whether each item is exactly one of them
holds_numbers = Intrinsic("holds_numbers")  # whether each item of a tuple is a number
constant_call = Intrinsic("constant_call")  # (function, two constants): calls it while compiling

# Questions about the order of a buffer's items; see `infer.semantics.ordering`.
is_in_order = Intrinsic("is_in_order")  # It takes values too.
has_total_order = Intrinsic("has_total_order")
is_lexicographic = Intrinsic("is_lexicographic")

# Numbers and comparisons. The result of an `unbounded_` operator may need more words.
unbounded_add = Intrinsic("unbounded_add")
unbounded_sub = Intrinsic("unbounded_sub")
unbounded_mul = Intrinsic("unbounded_mul")
unbounded_imul = Intrinsic("unbounded_imul")
assume = Intrinsic("assume")  # (value, low, high): asserts an int's range, with no check
plain_value = Intrinsic("plain_value")  # the int, float or str in an enum or numpy number
float_function = Intrinsic("float_function")  # (name, *numbers): calls C's; "" only converts
numpy_cast = Intrinsic("numpy_cast")  # (scalar class, number, checked): wraps or rounds it to fit
truncate = Intrinsic("truncate")  # a float as an int
same = Intrinsic("same")  # `is` or `==`, as containers compare their items
same_scalars = Intrinsic("same_scalars")  # whether two values have the same type and bits
same_key = Intrinsic("same_key")  # the same, for the keys of a set or dict
is_in = Intrinsic("is_in")  # (item, container): the operator `in`
forward_pass = Intrinsic("forward_pass")  # the compiled `network.network_output`


# Records
pack = Intrinsic("pack")  # makes a tuple of its arguments
unpack = Intrinsic("unpack")  # (items, count): a tuple of exactly that many items
make_builtin = Intrinsic("make_builtin")  # (class, *fields): makes a range, slice or dict view
new_record = Intrinsic("new_record")  # (class, fields): makes a record, with no constructor
pick = Intrinsic("pick")  # (record, constant indexes): a tuple of those fields
keyword_items = Intrinsic("keyword_items")  # the (name, value) pairs of `**keywords`
scalars_of = Intrinsic("scalars_of")  # the parts of a value that `is_in_order`, as a tuple of ints
map_fields = Intrinsic("map_fields")  # (function, record): a record of the results

# Sequences and text
length_of = Intrinsic("length_of")
static_length = Intrinsic("static_length")  # the number of items if that is a constant, or None
checked_index = Intrinsic("checked_index")  # (index, length): handles negatives, or raises
item_at = Intrinsic("item_at")  # (items, index): with no bounds check
view = Intrinsic("view")  # (class, items, start, length): a sequence that shares their memory
items_of = Intrinsic("items_of")  # a `view` of a whole list, whose loads can be speculated
character = Intrinsic("character")  # the str of one code point
characters = Intrinsic("characters")  # a str as a tuple of characters, with no copy
code_points = Intrinsic("code_points")  # a str, or a tuple of characters, as a tuple of ints

# Scans. They take a tuple or a buffer, and need items that are equal exactly when their bits are.
compares_bits = Intrinsic("compares_bits")  # (items, target): whether that holds for these
scan_lanes = Intrinsic("scan_lanes")  # (items, target): how many items `scan` takes, or 0 if none
scan = Intrinsic("scan")  # (items, start, target, [LLVM's test]): a bit for each match
lowest_bit = Intrinsic("lowest_bit")  # the index of the lowest set bit of a word that is not 0
equal_bytes = Intrinsic("equal_bytes")  # `==` of two tuples of one length, or None if it cannot

# Objects and buffers
new = Intrinsic("new")  # (class, [object]): allocates, at the object's allocation site if given
new_for = Intrinsic("new_for")  # (class, constant): allocates, at a site for that constant alone
merge_sites = Intrinsic("merge_sites")  # gives two containers one item type and one set of flags
check_mutable = Intrinsic("check_mutable")  # must precede each change to an object
freeze = Intrinsic("freeze")
is_frozen = Intrinsic("is_frozen")
address = Intrinsic("address")
object_at = Intrinsic("object_at")  # (address, another object of its type): undoes `address`
duplicate = Intrinsic("duplicate")  # a shallow copy of a user's object
has_flag = Intrinsic("has_flag")  # (object, name): a compile-time flag of its allocation site
set_flag = Intrinsic("set_flag")
keep_order = Intrinsic("keep_order")  # notes that code can see the order of this set
buffer = Intrinsic("buffer")  # (count, [of code points]): allocates a buffer
buffer_like = Intrinsic("buffer_like")  # (buffer, count): allocates one with the same item type
as_stored = Intrinsic("as_stored")  # (buffer, item): converts the item to the buffer's item type
append = Intrinsic("append")  # (list, item, whether it is known to have room)
enlarged = Intrinsic("enlarged")  # (buffer, used, capacity): a larger copy
clear = Intrinsic("clear")  # (buffer, count): fills with zeros
copy_into = Intrinsic("copy_into")  # (buffer, start, items, [whether the rest is new and unused])

# Bit sets. Each takes a set first; see `infer.semantics.universes`.
universe_size = Intrinsic("universe_size")  # how many keys it could have, or 0 for a hash table
universe_index = Intrinsic("universe_index")  # (set, key): whether it could, and the key's bit
universe_value = Intrinsic("universe_value")  # (set, bit): the key of that bit
same_universe = Intrinsic("same_universe")  # whether two values are bit sets with the same bits

# Caches
cached_attribute = Intrinsic("cached_attribute")
is_object = Intrinsic("is_object")  # whether it is held by reference, and so has an identity
yield_cached_attributes = Intrinsic("yield_cached_attributes")
mark_as_key = Intrinsic("mark_as_key")  # returns whether the object was a key already
set_origin = Intrinsic("set_origin")  # records which cached call made the object

# Memory. The arena is emptied after each call; lasting memory holds cached results.
release = Intrinsic("release")  # frees all that the arena has gained since a mark
swap_memory = Intrinsic("swap_memory")  # switches allocation between arena and lasting memory
lasting_slot = Intrinsic("lasting_slot")  # a one-item buffer that outlasts the call
has_lasting_room = Intrinsic("has_lasting_room")

# The entry point
root_state = Intrinsic("root_state")  # the state that Python passed
admit_state = Intrinsic("admit_state")  # widens the type of states to include this one
root_arguments = Intrinsic("root_arguments")  # the context and the ints that Python passed
set_result = Intrinsic("set_result")
