"""Lists, tuples and ranges: their items, loops over them, and the built-in functions that take them."""

from __future__ import annotations

import ast
import functools
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from enum import Enum, EnumType
from functools import partial
from typing import Any

from tigen.families.rules.lowering import conditions, dicts, expressions, statements, terms
from tigen.families.rules.lowering.terms import Array, Items, Known, Num, Series, Term, Text, literal
from tigen.families.rules.lowering.writer import Fact, Writer
from tigen.rules.state import MOST_DIMENSIONS, Dice, number_of

_MOST_UNROLLED = 10  # items of a sum that is written out, which is twice as quick as a loop
_LONGEST_UNROLLED = 400  # characters of it, with the long names
_LONGEST_TABLE = 400


def is_list(found: Term) -> bool:
    if isinstance(found, Known):
        return isinstance(found.value, tuple | list | range | frozenset | set | EnumType)
    return isinstance(found, Array | Items | Series)


# Items


def item(w: Writer, whole: Term, index: Num) -> Term:
    """`whole[index]`. An index that is too high stops the program by itself, as a BAD SUBSCRIPT."""
    if isinstance(whole, Known) and isinstance(whole.value, Mapping):
        return dicts.looked_up(w, whole.value, index)
    if not is_list(whole) or isinstance(whole, Series):
        raise w.mistake(f"{expressions.describe(whole)} has no items to choose from")
    index, length = expressions.as_number(w, index), series(w, whole).length
    of_the_game = isinstance(whole, Array) and whole.declared is not None
    if index.constant is not None and not (0 if of_the_game else -length.high) <= index.constant < length.high:
        hint = "The game's own lists are not counted from the end." if index.constant < 0 else None
        raise w.mistake(f"there is no item {index.constant} here: the items are 0 to {length.high - 1:.0f}", hint)
    if index.low < 0 and not of_the_game:
        index = w.simple(index)
        wrap = conditions.as_flag(w, conditions.compare(w, index, "<", literal(0)))
        index = terms.add(index, terms.multiply(wrap, length))
    return series(w, whole).item(index)


def check_length(w: Writer, length: float) -> None:
    if length > _LONGEST_TABLE:
        raise w.mistake(
            f"this would be a table of more than {_LONGEST_TABLE} items, at eight bytes each", "Work it out."
        )


def constant_item(w: Writer, values: Sequence[Any], index: Num) -> Term:
    if index.constant is not None and 0 <= index.constant < len(values):
        return expressions.from_python(w, values[index.constant])
    lengths: list[int] = []
    flat: list[Any] = [values]
    while all(isinstance(row, tuple | list) for row in flat) and len({len(row) for row in flat}) == 1 and flat[0]:
        lengths.append(len(flat[0]))
        flat = [each for row in flat for each in row]
    check_length(w, len(flat))
    if all(isinstance(each, str) for each in flat) and len(lengths) == 1:
        name = w.program.table([expressions.words(w, each).text for each in flat], lengths, "$")
        return terms.element(Array(name, (literal(len(flat)),), 0, 0, str), index)
    if not all(isinstance(each, int | Enum) for each in flat) or not 0 < len(lengths) < MOST_DIMENSIONS:
        hint = "Make its rows equally long, or choose with 'if'."
        raise w.mistake("only a table of whole numbers, or a tuple of words, can be looked up during a game", hint)
    numbers = [number_of(each) for each in flat]
    name, kind = w.program.table(list(map(str, numbers)), lengths), functools.reduce(terms.either_kind, map(type, flat))
    if len(lengths) == 1:
        numbers = [number for place, number in enumerate(numbers) if index.low <= place <= index.high] or numbers
    return terms.element(Array(name, tuple(map(literal, lengths)), min(numbers), max(numbers), kind), index)


def _array_item(w: Writer, array: Array, index: Num) -> Term:
    if array.own and w.facts and (fact := w.facts.get(array.name)):
        array = replace(array, low=fact.low, high=fact.high)
    found = terms.element(array, index)
    return w.known(found) if isinstance(found, Num) else found


def sliced(w: Writer, whole: Term, part: ast.Slice) -> Term:
    """`whole[a:b]`, of a tuple or of a list that the routine made."""
    ends = [None if end is None else expressions.number(w, end) for end in (part.lower, part.upper, part.step)]
    if any(end is not None and end.constant is None for end in ends):
        raise w.mistake("the ends of a slice must be constants", "Loop over range(first, end).")
    cut = slice(*(end.constant if end else None for end in ends))
    if isinstance(whole, Items):
        return Items(whole.items[cut])
    if isinstance(whole, Known) and isinstance(whole.value, tuple | list):
        return Known(whole.value[cut])
    if not isinstance(whole, Array) or whole.declared is not None:
        raise w.mistake("the game's own lists cannot be sliced", "Loop over range(first, end), or slice list(...).")
    places = range(_fixed_length(w, series(w, whole)))[cut]
    chosen = Series(literal(len(places)), lambda n: _array_item(w, whole, _step(literal(places.start), n, places.step)))
    return filled(w, chosen)


def _step(first: Num, count: Num, step: int) -> Num:
    return (terms.add if step > 0 else terms.subtract)(first, terms.multiply(count, literal(abs(step))))


def series(w: Writer, found: Term) -> Series:
    match found:
        case Series():
            return found
        case Array():
            return Series(w.known(found.lengths[0]), partial(_array_item, w, found))
        case Items(items=items):
            return Series(literal(len(items)), partial(_written_item, w, items))
        case Known(value=range() as span):
            return counting(w, literal(span.start), literal(span.stop), span.step)
        case Known(value=values) if is_list(found) or isinstance(values, Mapping):
            return Series(literal(len(values)), partial(constant_item, w, tuple(values)))
    hint = "Write range(n) to count." if isinstance(found, Num) else None
    raise w.mistake(f"a list, a tuple or a range is needed here, and this is {expressions.describe(found)}", hint)


def _written_item(w: Writer, items: tuple[Term, ...], index: Num) -> Term:
    if index.constant is not None and 0 <= index.constant < len(items):
        return items[index.constant]
    if (values := constants(Items(items))) is not None:
        return constant_item(w, values, index)
    return _array_item(w, _listed(w, items), index)


def constants(found: Term) -> Any:
    """The Python value of a term that is constant, or else None."""
    match found:
        case Num(constant=int(value), kind=kind):
            if issubclass(kind, Enum):
                return next(each for each in kind if number_of(each) == value)
            return bool(value) if kind is bool else value
        case Text(words=words):
            return words
        case Known(value=value):
            return value
        case Items(items=items):
            values = tuple(map(constants, items))
            return None if any(value is None for value in values) else values
    return None


def counting(w: Writer, first: Num, end: Num, step: int) -> Series:
    """`range(first, end, step)`. Its length is negative where Python's is 0."""
    first, towards = w.kept(first), 1 if step > 0 else -1
    last = terms.subtract(end, literal(towards))
    span = terms.subtract(last, first) if step > 0 else terms.subtract(first, last)
    length = terms.add(terms.floor_divide(span, literal(abs(step))), literal(1))
    low, high = (first.low, last.high) if step > 0 else (last.low, first.high)
    return Series(length, lambda n: _step(first, n, step).narrowed(low, high), (first, last, step))


def lasting(w: Writer, found: Term) -> Series:
    """A series that a loop may go through while it changes other things."""
    if isinstance(found, Items) and constants(found) is None:
        found = _listed(w, found.items)
    return series(w, expressions.steady(w, found) if isinstance(found, Array) else found)


def _fixed_length(w: Writer, items: Series) -> int:
    if items.length.constant is None or items.length.constant < 1:
        raise w.mistake("a new list must have a constant length, of 1 or more", "Loop over the items instead.")
    check_length(w, items.length.constant)
    return items.length.constant


# Lists that a routine makes for itself


def _own_array(w: Writer, length: int) -> Array:
    name = w.temporary("_list")
    w.program.arrays[name] = length
    w.forget([name])
    if w.facts is not None:
        w.facts = {text: fact for text, fact in w.facts.items() if text != name}
    return Array(name, (literal(length),), -terms.ENDLESS, terms.ENDLESS, own=True)


def put(w: Writer, array: Array, index: Num, value: Num) -> None:
    """Set an item of the routine's own list. One fact, under the array's name, has the range of all its items."""
    w.emit(f"{array.name}({index.text}) = {value.text}")
    w.forget([array.name])
    if w.facts is not None:
        old = w.facts.get(array.name, Fact(array.low, array.high, frozenset()))
        w.facts = w.facts | {array.name: Fact(min(old.low, value.low), max(old.high, value.high), frozenset())}


def _holding(w: Writer, array: Array, values: Sequence[Num]) -> Array:
    """The new list, once it is known to be filled with these."""
    if not values:
        return array
    w.forget([array.name])
    if w.facts is not None:
        low, high = min(value.low for value in values), max(value.high for value in values)
        w.facts = w.facts | {array.name: Fact(low, high, frozenset())}
    return replace(array, kind=functools.reduce(terms.either_kind, (value.kind for value in values)))


def _listed(w: Writer, items: Sequence[Term]) -> Array:
    array = _own_array(w, _fixed_length(w, series(w, Items(tuple(items)))))
    values = [expressions.as_number(w, each, enums=True) for each in items]
    for place, value in enumerate(values):
        w.emit(f"{array.name}({place}) = {value.text}")
    return _holding(w, array, values)


def filled(w: Writer, items: Series) -> Array:
    """A new list of the items of a series."""
    array, values = _own_array(w, _fixed_length(w, items)), []

    def copy(place: Term) -> None:
        assert isinstance(place, Num)
        values.append(expressions.as_number(w, items.item(place), enums=True))
        w.emit(f"{array.name}({place.text}) = {values[-1].text}")

    statements.loop(w, counting(w, literal(0), items.length, 1), copy)
    return _holding(w, array, values)


def new_list(w: Writer, node: ast.expr) -> Array:
    match node:
        case ast.List(elts=items):
            return _listed(w, expressions.several(w, items))
        case ast.BinOp(left=ast.List(elts=[only]), right=times):
            value, length = (
                expressions.as_number(w, each, enums=True) for each in expressions.several(w, [only, times])
            )
            value = w.kept(value)
            return filled(w, Series(length, lambda _: value))
        case (
            ast.ListComp(generators=[ast.comprehension(ifs=[])])
            | ast.GeneratorExp(generators=[ast.comprehension(ifs=[])])
        ):
            source = lasting(w, expressions.term(w, node.generators[0].iter))
            return filled(w, Series(source.length, lambda n: _element_for(w, node, source.item(n))))
        case ast.BinOp() | ast.ListComp() | ast.GeneratorExp():
            hint = "Write [0] * 7, or [... for ... in ...] with no 'if'. To count, write sum(1 for ... if ...)."
            raise w.mistake("a new list must have a constant length", hint)
    return filled(w, lasting(w, expressions.term(w, node)))


def _element_for(w: Writer, node: ast.ListComp | ast.GeneratorExp, found: Term) -> Term:
    outer = dict(w.names)
    _name_items(w, node.generators[0].target, found, node)
    result = expressions.term(w, node.elt)
    w.names = outer
    return result


def _name_items(w: Writer, target: ast.expr, found: Term, scope: ast.expr) -> None:
    """Give a generator's names their meanings. They are its own, and hide those of the routine."""
    if isinstance(target, ast.Name):
        uses = sum(isinstance(part, ast.Name) and part.id == target.id for part in ast.walk(scope)) - 1
        calls = any(isinstance(part, ast.Call) for part in ast.walk(scope))
        reads_the_game = isinstance(found, Num) and not found.simple
        w.names[target.id] = (
            w.kept(found) if isinstance(found, Num) and reads_the_game and (uses > 1 or calls) else found
        )
    else:
        for part, value in statements.unpacked(w, target, found):
            _name_items(w, part, value, scope)


def sort(w: Writer, array: Array, sign: str) -> Array:
    """Put a new list in order, by insertion. `sign` is the relation of two items that are the wrong way round."""
    place, gap, value, name = w.temporary(), w.temporary(), w.temporary(), array.name
    for line in (
        f"FOR {place} = 1 TO {array.lengths[0].text} - 1",
        f"{value} = {name}({place})",
        f"FOR {gap} = {place} TO 1 STEP -1",
        f"IF NOT ({name}({gap} - 1) {sign} {value}) THEN EXIT FOR",
        f"{name}({gap}) = {name}({gap} - 1)",
        "NEXT",
        f"{name}({gap}) = {value}",
        "NEXT",
    ):
        w.emit(line)
    w.forget([name])
    return array


# Going through the items


def each(
    w: Writer, node: ast.expr, visit: Callable[[Num], None], done: Callable[[], conditions.Test] | None = None
) -> None:
    """Write a loop that visits the numbers of a list or of a generator, and ends early once `done` holds."""

    def visit_one(found: Term) -> None:
        visit(expressions.as_number(w, found))

    def clauses(generators: Sequence[ast.comprehension], scope: ast.GeneratorExp | ast.ListComp) -> None:
        def inner(found: Term) -> None:
            outer = dict(w.names)
            _name_items(w, generators[0].target, found, scope)
            tests = [partial(conditions.test, w, test) for test in generators[0].ifs]
            if tests:
                conditions.branch(w, conditions.every(w, tests), rest)
            else:
                rest()
            w.names = outer

        def rest() -> None:
            if len(generators) == 1:
                visit_one(expressions.term(w, scope.elt))
                return
            clauses(generators[1:], scope)
            if done:
                conditions.branch(w, done(), partial(statements.leave_loop, w))

        statements.loop(w, lasting(w, expressions.term(w, generators[0].iter)), inner)

    if isinstance(node, ast.GeneratorExp) or (isinstance(node, ast.ListComp) and not done):
        clauses(node.generators, node)
    else:
        statements.loop(w, lasting(w, expressions.term(w, node)), visit_one)


def written_out(w: Writer, node: ast.expr) -> list[Num] | None:
    """The numbers of a short list or generator, if no lines need run to get them."""
    facts, names, temporaries = w.facts, dict(w.names), w.temporaries
    found: list[Term] | None = None
    with w.aside() as block:
        match node:
            case ast.GeneratorExp(generators=[ast.comprehension(ifs=[]) as clause]):
                items = _few(w, expressions.term(w, clause.iter))
                found = items and [_element_for(w, node, each) for each in items]
            case ast.GeneratorExp() | ast.ListComp():
                pass
            case _:
                found = _few(w, expressions.term(w, node))
    numbers = [expressions.as_number(w, each, node) for each in found or ()]
    if numbers and not block.lines and sum(len(number.text) for number in numbers) <= _LONGEST_UNROLLED:
        w.include(block)
        return numbers
    w.facts, w.names, w.temporaries = facts, names, temporaries
    return None


def _few(w: Writer, found: Term) -> list[Term] | None:
    items = series(w, found)
    if items.length.constant is None or items.length.constant > _MOST_UNROLLED:
        return None
    return [items.item(literal(place)) for place in range(items.length.constant)]


def total(w: Writer, node: ast.expr) -> Num:
    if numbers := written_out(w, node):
        return functools.reduce(terms.add, numbers, literal(0))
    name = w.temporary()
    w.assign(name, literal(0))

    def add(number: Num) -> None:
        w.assign(name, terms.add(w.known(terms.variable(name)), number))

    each(w, node, add)
    return terms.variable(name)


def any_or_all(w: Writer, node: ast.expr, wanted: bool) -> Num:
    """`any` if `wanted`, the truth of the item that decides it; otherwise `all`."""
    if not isinstance(node, ast.GeneratorExp) and (numbers := written_out(w, node)):
        flags = all(number.within(0, 1) for number in numbers)
        if flags or (wanted and all(number.low >= 0 for number in numbers)):
            count = functools.reduce(terms.add, numbers)
            return conditions.as_flag(w, conditions.compare(w, count, ">", literal(0 if wanted else len(numbers) - 1)))
    name = w.temporary()
    w.assign(name, literal(not wanted))

    def decide() -> None:
        w.assign(name, literal(wanted))
        statements.leave_loop(w)

    def visit(number: Num) -> None:
        test = conditions.nonzero(w, number)
        conditions.branch(w, test if wanted else test.negated(), decide)

    each(w, node, visit, lambda: conditions.compare(w, terms.variable(name, 0, 1), "=", literal(wanted)))
    return terms.variable(name, 0, 1, bool)


def keep_better(w: Writer, name: str, number: Num, sign: str) -> None:
    """Set the variable to the number if that is higher, for ">", or lower, for "<"."""
    best, number = w.known(terms.variable(name)), w.simple(number)
    pick = max if sign == ">" else min
    conditions.branch(w, conditions.compare(w, number, sign, best), lambda: w.assign(name, w.known(number)))
    w.learn(terms.variable(name), pick(best.low, number.low), pick(best.high, number.high))


def extreme(w: Writer, node: ast.expr, sign: str, default: Num | None) -> Num:
    """`max` for ">", and `min` for "<"."""
    name, seen = w.temporary(), []
    beyond = literal(-(10**13) if sign == ">" else 10**13)

    def visit(number: Num) -> None:
        seen.append(number)
        keep_better(w, name, number, sign)

    # A first go finds the range of the items, so that the search can start just outside it.
    with w.trial():
        w.assign(name, beyond)
        each(w, node, visit)
    low, high = min((each.low for each in seen), default=0), max((each.high for each in seen), default=0)
    edge = low - 1 if sign == ">" else high + 1
    start = literal(int(edge)) if abs(edge) < terms.ENDLESS else beyond
    w.assign(name, start)
    each(w, node, visit)
    result = terms.variable(name, kind=functools.reduce(terms.either_kind, [each.kind for each in seen] or [int]))
    if default is not None:
        conditions.branch(w, conditions.compare(w, result, "=", start), lambda: w.assign(name, default))
        return result
    if isinstance(node, ast.GeneratorExp | ast.ListComp) and any(clause.ifs for clause in node.generators):
        w.emit(f"ASSERT {name} <> {start.text}")
    return result.narrowed(low, high)


def count(w: Writer, whole: Term, value: Num) -> Num:
    """`whole.count(value)`. Dice keep a tally of their faces for this."""
    if isinstance(whole, Array) and isinstance(whole.declared, Dice) and value.within(0, whole.high):
        text = f"{w.program.tally(whole.declared)}({value.text})"
        return w.known(Num(text, 0, whole.declared.count, value.reads | {whole.name}))
    value = w.kept(value) if not value.simple else value

    def matches(found: Term) -> Num:
        number = expressions.as_number(w, found, enums=True)
        conditions.check_comparable(w, number, value)
        return conditions.as_flag(w, conditions.compare(w, number, "=", value))

    if (items := _few(w, whole)) is not None:
        return functools.reduce(terms.add, map(matches, items), literal(0))
    name, through = w.temporary(), lasting(w, whole)
    w.assign(name, literal(0))
    statements.loop(w, through, lambda found: w.assign(name, terms.add(w.known(terms.variable(name)), matches(found))))
    return terms.variable(name, 0, max(through.length.high, 0))


def index_of(w: Writer, whole: Term, value: Num) -> Num:
    """`whole.index(value)`, which stops the program if there is none."""
    name, value, items = w.temporary(), w.kept(value), lasting(w, whole)
    w.assign(name, literal(-1))

    def look(place: Term) -> None:
        assert isinstance(place, Num)
        test = conditions.compare(w, expressions.as_number(w, items.item(place), enums=True), "=", value)
        conditions.branch(w, test, lambda: (w.assign(name, place), statements.leave_loop(w)))  # type: ignore[func-returns-value]

    statements.loop(w, counting(w, literal(0), items.length, 1), look)
    return w.checked(w.known(terms.variable(name)), 0, terms.ENDLESS)


def different(w: Writer, whole: Term) -> Num:
    """`len(set(whole))`: the items that have none like them earlier."""
    name, items = w.temporary(), lasting(w, whole)
    w.assign(name, literal(0))

    def look(place: Term) -> None:
        assert isinstance(place, Num)
        first = index_of(w, items, expressions.as_number(w, items.item(place), enums=True))
        is_new = conditions.as_flag(w, conditions.compare(w, first, "=", place))
        w.assign(name, terms.add(w.known(terms.variable(name)), is_new))

    statements.loop(w, counting(w, literal(0), items.length, 1), look)
    return terms.variable(name, 0, max(items.length.high, 0))


def contains(w: Writer, needle: ast.expr, haystack: ast.expr) -> conditions.Test:
    if isinstance(haystack, ast.List | ast.Set):
        haystack = ast.copy_location(ast.Tuple(haystack.elts, ast.Load()), haystack)
    if isinstance(haystack, ast.Subscript) and (table := _with_even_rows(w, haystack)):
        first, place = expressions.several(w, [needle, haystack.slice])
        whole = item(w, table, expressions.as_number(w, place, haystack.slice, enums=True))
    else:
        first, whole = expressions.several(w, [needle, haystack])
    value = expressions.as_number(w, first, needle, enums=True)
    if isinstance(whole, Items | Known) and (items := _few(w, whole)):
        value, choices = w.simple(value), [expressions.as_number(w, each, haystack, enums=True) for each in items]
        for choice in choices:
            conditions.check_comparable(w, value, choice)
        return conditions.some(w, [partial(conditions.compare, w, value, "=", choice) for choice in choices])
    if isinstance(whole, Series) and whole.bounds and whole.bounds[2] == 1:
        value = w.simple(value)
        ends = zip((">=", "<="), whole.bounds[:2], strict=True)
        return conditions.every(w, [partial(conditions.compare, w, value, sign, end) for sign, end in ends])
    return conditions.nonzero(w, count(w, whole, value))


def _with_even_rows(w: Writer, row: ast.Subscript) -> Known | None:
    """The constant table that `row` is taken from, with its rows made equally long, as an array's must be.

    A short row repeats its items, which makes no difference to `in`.
    """
    with w.trial():
        found = expressions.term(w, row.value)
    table = found.value if isinstance(found, Known) and not isinstance(row.slice, ast.Slice) else None
    rows = list(table.values() if isinstance(table, Mapping) else table if isinstance(table, tuple | list) else ())
    if not rows or not all(each and is_list(Known(each)) for each in rows):
        return None
    longest = max(map(len, rows))
    even = [(tuple(each) * longest)[:longest] for each in rows]
    return Known(dict(zip(table, even, strict=True)) if isinstance(table, Mapping) else tuple(even))
