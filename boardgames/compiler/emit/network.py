"""`network.network_output` in LLVM's vector instructions, with the same order of additions."""

from collections.abc import Iterable

from boardgames.compiler.network import FIRST_WIDTH, SECOND_WIDTH

_FIRST = f"<{FIRST_WIDTH} x i16>"
_PAIRS = f"<{2 * SECOND_WIDTH} x i16>"
_PRODUCTS = f"<{2 * SECOND_WIDTH} x i32>"
_SUMS = f"<{SECOND_WIDTH} x i32>"
_SECOND = f"<{SECOND_WIDTH} x float>"
_PAIR_COUNT = FIRST_WIDTH // 2
_PAIRS_AT_ONCE = 8
"""Fewer, longer rounds make the end of the second layer's loop easier to predict."""


def network_function(name: str, row_type: str) -> str:
    """A function of the weights' address, the head's row, the accumulator, and a list of rows."""
    return f"""define internal fastcc double @{name}(
    ptr %memory, i64 %head, ptr %accumulator, ptr %rows, i64 %count)
    nounwind noinline "min-legal-vector-width"="{16 * FIRST_WIDTH}" {{
start:
%inputs = alloca [{_PAIR_COUNT + 1} x i32], align 64
%spare = getelementptr i32, ptr %inputs, i64 {_PAIR_COUNT}
store i32 0, ptr %spare
%earlier = load {_FIRST}, ptr %accumulator, align 8
%none = icmp eq i64 %count, 0
br i1 %none, label %relu, label %layer1
{_first_layer(row_type)}
relu:
%first = phi {_FIRST} [%earlier, %start], [%after, %layer1]
store {_FIRST} %first, ptr %accumulator, align 8
{_relu("%hidden1", "icmp sgt", "%first", _FIRST)}
store {_FIRST} %hidden1, ptr %inputs, align 64
%weights = getelementptr {_FIRST}, ptr %memory, i64 %head
%pairs = bitcast {_FIRST} %hidden1 to <{_PAIR_COUNT} x i32>
%are_active = icmp ne <{_PAIR_COUNT} x i32> %pairs, zeroinitializer
%active = bitcast <{_PAIR_COUNT} x i1> %are_active to i64
br label %layer2
{_second_layer()}
layer3:
%total = add {_SUMS} %sum{_PAIRS_AT_ONCE}, %sum{_PAIRS_AT_ONCE + 1}
%sums = sitofp {_SUMS} %total to {_SECOND}
{_load_floats("%biases", _SECOND, 0)}
{_load_floats("%last", _SECOND, 1)}
{_load_floats("%bias", "float", 2)}
%second = fadd {_SECOND} %sums, %biases
{_relu("%hidden2", "fcmp ogt", "%second", _SECOND)}
%terms{SECOND_WIDTH} = fmul {_SECOND} %hidden2, %last
{_pairwise_sum(SECOND_WIDTH)}%term = extractelement <1 x float> %terms1, i32 0
%output = fadd float %term, %bias
%result = fpext float %output to double
ret double %result
}}"""


def _first_layer(row_type: str) -> str:
    """Adds each row times 1 or -1, so that there is no branch on which it is."""
    widened = "add i64 %item, 0" if row_type == "i64" else f"sext {row_type} %item to i64"
    return f"""layer1:
%index = phi i64 [0, %start], [%next, %layer1]
%before = phi {_FIRST} [%earlier, %start], [%after, %layer1]
%place = getelementptr {row_type}, ptr %rows, i64 %index
%item = load {row_type}, ptr %place, align 1
%signed = {widened}
%negative = ashr i64 %signed, 63
%number = xor i64 %signed, %negative
%wide_sign = or i64 %negative, 1
%sign = trunc i64 %wide_sign to i16
{_broadcast("%signs", "%sign", "i16", FIRST_WIDTH)}
%row = getelementptr {_FIRST}, ptr %memory, i64 %number
%added = load {_FIRST}, ptr %row, align 64
%change = mul {_FIRST} %added, %signs
%after = add {_FIRST} %before, %change
%next = add i64 %index, 1
%more = icmp slt i64 %next, %count
br i1 %more, label %layer1, label %relu"""


def _second_layer() -> str:
    """Takes the inputs in pairs, as x86's `pmaddwd` does, and skips the many pairs of zeros.

    Two sums hide each other's latency. Where the pairs run out, a step gets a spare zero.
    """
    steps, last = "\n".join(map(_add_pair, range(_PAIRS_AT_ONCE))), _PAIRS_AT_ONCE
    return f"""layer2:
%waiting0 = phi i64 [%active, %relu], [%waiting{last}, %layer2]
%sum0 = phi {_SUMS} [zeroinitializer, %relu], [%sum{last}, %layer2]
%sum1 = phi {_SUMS} [zeroinitializer, %relu], [%sum{last + 1}, %layer2]
{steps}
%more_pairs = icmp ne i64 %waiting{last}, 0
br i1 %more_pairs, label %layer2, label %layer3"""


def _add_pair(n: int) -> str:
    even, odd = (_lanes(range(first, 2 * SECOND_WIDTH, 2)) for first in (0, 1))
    return f"""%pair{n} = call i64 @llvm.cttz.i64(i64 %waiting{n}, i1 false)
%input{n}.at = getelementptr i32, ptr %inputs, i64 %pair{n}
%input{n} = load i32, ptr %input{n}.at
{_broadcast(f"%repeated{n}", f"%input{n}", "i32", SECOND_WIDTH)}
%halves{n} = bitcast {_SUMS} %repeated{n} to {_PAIRS}
%weight{n}.at = getelementptr {_PAIRS}, ptr %weights, i64 %pair{n}
%weight{n} = load {_PAIRS}, ptr %weight{n}.at, align 64
%left{n} = sext {_PAIRS} %halves{n} to {_PRODUCTS}
%right{n} = sext {_PAIRS} %weight{n} to {_PRODUCTS}
%products{n} = mul {_PRODUCTS} %left{n}, %right{n}
%even{n} = shufflevector {_PRODUCTS} %products{n}, {_PRODUCTS} poison, {even}
%odd{n} = shufflevector {_PRODUCTS} %products{n}, {_PRODUCTS} poison, {odd}
%both{n} = add {_SUMS} %even{n}, %odd{n}
%sum{n + 2} = add {_SUMS} %sum{n}, %both{n}
%lower{n} = add i64 %waiting{n}, -1
%waiting{n + 1} = and i64 %waiting{n}, %lower{n}"""


def _lanes(numbers: Iterable[int]) -> str:
    lanes = [f"i32 {number}" for number in numbers]
    return f"<{len(lanes)} x i32> <{', '.join(lanes)}>"


def _broadcast(result: str, value: str, type: str, count: int) -> str:
    vector = f"<{count} x {type}>"
    return f"""{result}.one = insertelement {vector} poison, {type} {value}, i32 0
{result} = shufflevector {vector} {result}.one, {vector} poison, <{count} x i32> zeroinitializer"""


def _relu(result: str, comparison: str, value: str, type: str) -> str:
    mask = f"{type.rpartition(' ')[0]} i1> {result}.positive"
    return f"""{result}.positive = {comparison} {type} {value}, zeroinitializer
{result} = select {mask}, {type} {value}, {type} zeroinitializer"""


def _load_floats(result: str, type: str, number: int) -> str:
    """Loads one of the vectors after the second layer's weights. Each is as large as a pair's."""
    return f"""{result}.at = getelementptr {_SECOND}, ptr %weights, i64 {_PAIR_COUNT + number}
{result} = load {type}, ptr {result}.at, align 64"""


def _pairwise_sum(count: int) -> str:
    """Reduces the vector `%terms{count}` to `%terms1`, by adding its halves again and again."""
    if count == 1:
        return ""
    half, whole, text = count // 2, f"<{count} x float>", ""
    for name, start in (("low", 0), ("high", half)):
        text += f"%{name}{half} = shufflevector {whole} %terms{count}, {whole} poison, "
        text += f"{_lanes(range(start, start + half))}\n"
    text += f"%terms{half} = fadd <{half} x float> %low{half}, %high{half}\n"
    return text + _pairwise_sum(half)
