"""Calls: of Python's built-in functions, of what Rules and its lists offer, and of the author's own methods."""

from __future__ import annotations

import ast
import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from enum import EnumType
from functools import partial
from typing import TYPE_CHECKING, Any

from tigen.families.rules.lowering import conditions, dicts, expressions, sequences, statements, tabulating, terms
from tigen.families.rules.lowering.terms import GAME, NOTHING, Array, Items, Known, Num, Series, Term, Text, literal
from tigen.families.rules.lowering.writer import ENDING, PASSING, SCREEN, TURN, WORLD, Fact, Writer
from tigen.rules.base import HOOKS, Rules
from tigen.rules.moves import Move, move_of
from tigen.rules.state import Bag, Dice, Many, number_of, starting_values
from tigen.schema.record import SpecError, suggestion
from tigen.schema.screen import SAFE_WIDTH
from tigen.schema.sound import Note
from tigen.schema.validation import validate

if TYPE_CHECKING:
    from tigen.families.rules.lowering.program import Routine

_LONGEST_PAUSE = 10
_LONGEST_STRING = 255
_BUILT_IN = "abs all any bool divmod enumerate int len list max min range reversed sorted str sum tuple zip"


def call(w: Writer, node: ast.Call) -> Term:
    if any(isinstance(each, ast.Starred) for each in node.args) or any(each.arg is None for each in node.keywords):
        raise w.mistake("* cannot spread a list here", "Pass the list itself.")
    owner: Term | None = None
    match node.func:
        case ast.Attribute(value=ast.Call(func=ast.Name(id="super")), attr=name):
            ancestors = w.program.rules.__mro__
            defining = next(each for each in ancestors if w.function in map(inspect.unwrap, vars(each).values()))
            inherited = getattr(super(defining, w.program.rules), name, None)
            if move_of(inherited) or not inspect.isfunction(inherited):
                raise w.mistake(f"super() has no method {name} that is not a move")
            return NOTHING if inherited is getattr(Rules, name, None) else _call_authors(w, inherited, node, [GAME])
        case ast.Attribute(value=value, attr=name):
            owner = expressions.term(w, value)
            if sequences.is_list(owner) and not isinstance(getattr(owner, "value", None), EnumType):
                return _list_method(w, owner, name, node)
            if isinstance(owner, Known) and isinstance(owner.value, Mapping):
                return dicts.method(w, owner.value, name, node)
            found = expressions.attribute(w, owner, name)
        case _:
            found = expressions.term(w, node.func)
    function = found.value if isinstance(found, Known) else None
    if not callable(function):
        raise w.mistake(f"{expressions.describe(found)} cannot be called", "Leave out the brackets.")
    name = getattr(function, "__name__", "")
    if declared := move_of(function):
        return _choose(w, declared, node)
    if hasattr(function, "tabulated"):
        return tabulating.looked_up(w, function.tabulated, expressions.several(w, node.args))
    if owner is GAME and name in vars(Rules) and function is vars(Rules)[name]:
        return NOTHING if name in HOOKS else _of_rules(w, name, _arguments(w, function, node, 1))
    if inspect.isfunction(function) and not function.__module__.startswith(("tigen.rules", "tigen.schema", "random")):
        is_method = owner is GAME and inspect.isfunction(inspect.getattr_static(w.program.rules, name, function))
        return _call_authors(w, function, node, [GAME] * is_method)
    if isinstance(function, EnumType) and len(node.args) == 1:
        return _member(w, function, expressions.number(w, node.args[0]))
    if function is Note and (values := sequences.constants(Items(tuple(expressions.several(w, node.args))))):
        return Known(Note(*values))
    if getattr(function, "__module__", "") == "builtins" and name in _BUILT_IN.split():
        return _built_in(w, name, node)
    if "random" in f"{getattr(function, '__module__', '')} {type(getattr(function, '__self__', None)).__module__}":
        raise w.mistake(
            "Python's own random numbers are not the console's", "Write self.random(low, high), or roll Dice."
        )
    hint = "Write self.announce(...)." if name == "print" else f"Of Python's own functions, use: {_BUILT_IN}."
    raise w.mistake(f"{name}() cannot be compiled", hint)


def _arguments(w: Writer, function: Callable[..., Any], node: ast.Call, given: int) -> dict[str, Any]:
    """The syntax of each argument by its parameter's name, after the first `given`, in the order of the call."""
    signature = inspect.signature(function)
    try:
        bound = signature.bind(*[None] * given, *node.args, **{str(each.arg): each.value for each in node.keywords})
    except TypeError as error:
        names = ", ".join(list(signature.parameters)[given:])
        raise w.mistake(f"this call does not fit {function.__name__}({names}): {error}") from None
    named = list(bound.arguments.items())[given:]
    order = [*node.args, *(each.value for each in node.keywords)]
    return dict(sorted(named, key=lambda pair: order.index(pair[1]) if pair[1] in order else len(order)))


# The author's own


def _call_authors(w: Writer, function: Callable[..., Any], node: ast.Call, given: list[Term]) -> Term:
    parameters = list(inspect.signature(function).parameters.values())[len(given) :]
    if any(each.kind in (each.VAR_POSITIONAL, each.VAR_KEYWORD) for each in parameters):
        raise w.mistake(f"{function.__name__}() cannot take *arguments", "Give it a tuple.")
    nodes = _arguments(w, function, node, len(given))
    found = dict(zip(nodes, expressions.several(w, list(nodes.values())), strict=True))
    rest = [found[each.name] if each.name in found else expressions.from_python(w, each.default) for each in parameters]
    return call_routine(w, function, [*given, *rest])


def call_routine(w: Writer, function: Callable[..., Any], arguments: Sequence[Term]) -> Term:
    arguments = [_passable(w, each) for each in arguments]
    routine, given = w.program.routine(w, function, arguments)
    text = f"{routine.name}({', '.join(each.text for each in given)})"
    w.block.reads |= routine.block.reads
    result = routine.result
    if result is None:
        w.emit(text if given else routine.name)
        w.changing(*routine.block.changes)
        return NOTHING
    lists = [each.name for each in arguments if isinstance(each, Array)]
    reads = frozenset([*routine.block.reads, *lists]).union(*(each.reads for each in given if isinstance(each, Num)))
    value = Num(text, result.low, result.high, reads, kind=result.kind)
    # Nothing tracks the variables that words are made from, so a call that is given some is made here and now.
    if not routine.block.changes and not any(isinstance(each, Text) for each in arguments):
        return value.narrowed(result.low, result.high)
    name = w.temporary()
    w.emit(f"{name} = {text}")
    w.changing(*routine.block.changes)
    w.forget([name])
    return terms.variable(name, result.low, result.high, result.kind)


def _passable(w: Writer, found: Term) -> Term:
    match found:
        case Series():
            return _passable(w, sequences.filled(w, found))
        case Items(items=items):
            if any(isinstance(item, Text) and item.words is None for item in items):
                raise w.mistake("words in a tuple must be constant", "Pass them as an argument of their own.")
            return Items(tuple(_passable(w, item) for item in items))
        case Array(own=True) if w.facts and (fact := w.facts.get(found.name)):
            return replace(found, low=fact.low, high=fact.high, own=False)
        case Array():
            return replace(found, own=False)
    return found


def _move_argument(w: Writer, move: Move, nodes: Sequence[ast.expr]) -> Num | None:
    if len(nodes) != (move.choices is not None):
        raise w.mistake(f"the move {move.name} takes {'no argument' if move.choices is None else 'one number'}")
    return None if move.choices is None else w.checked(expressions.number(w, nodes[0]), 0, move.choices - 1)


def _choose(w: Writer, move: Move, node: ast.Call) -> Term:
    if w.role != "computer":
        hint = "Put what they share in a method that is not a move, or return a number and choose by it."
        raise w.mistake(f"only computer() itself may call the move {move.name}", hint)
    if argument := _move_argument(w, move, [*node.args, *(each.value for each in node.keywords)]):
        w.emit(f"argument = {argument.text}")
    w.emit(f"chosen = {w.program.number_of(move)}")
    w.emit("RETURN")
    w.facts = None
    return NOTHING


def _member(w: Writer, enum: Any, value: Num) -> Num:
    """`Sign(3)`."""
    numbers = sorted(map(number_of, enum))
    if numbers != sorted(member.value for member in enum) or numbers != list(range(numbers[0], numbers[-1] + 1)):
        raise w.mistake(
            f"the values of {enum.__name__} must be whole numbers in a row for this", "Index a tuple of members."
        )
    return replace(w.checked(value, numbers[0], numbers[-1]), kind=enum)


# What Rules offers


def _of_rules(w: Writer, name: str, given: dict[str, Any]) -> Term:
    program = w.program
    match name:
        case "require":
            _require(w, given["condition"], given.get("reason"))
        case "can":
            return _can(w, given["move"], given.get("place", ()))
        case "random":
            low, high = (expressions.as_number(w, each) for each in expressions.several(w, list(given.values())))
            low, high = (low, high) if next(iter(given)) == "low" else (high, low)
            low = w.simple(low)
            sides = w.checked(terms.add(terms.subtract(high, low), literal(1)), 1, terms.ENDLESS)
            drawn = w.temporary()
            w.emit(f"{drawn} = INT(RND * {sides.bracketed(terms.Rank.ATOM)})")
            w.changing(WORLD)
            w.forget([drawn])
            return w.kept(terms.add(terms.variable(drawn, 0, sides.high - 1), low).narrowed(low.low, high.high))
        case "name_of":
            program.uses.add("name_of")
            return Text(f"seat_name$({_seat(w, given['player']).text})")
        case "announce":
            message = _message(w, given["message"])
            _redraw(w)
            w.emit(f"say({message.text})")
            program.uses.add("say")
            if "tune" in given:
                _play(w, given["tune"])
            if "seconds" in given:
                _wait(w, given["seconds"])
                w.emit("clear_message")
        case "play_tune":
            _play(w, given["tune"])
        case "pause":
            _redraw(w)
            _wait(w, given.get("seconds"))
        case _:
            _end(w, name, next(iter(given.values()), None))
    return NOTHING


def _end(w: Writer, name: str, node: ast.expr | None) -> None:
    """End the turn or the game, once the move is over."""
    if name == "end_game":
        w.emit("over = 1")
        w.emit("next_player = 0")
    elif name == "end_turn" and node is None:
        w.emit("pass_on")
    elif name == "end_turn" and node:
        w.emit(f"next_player = {_seat(w, node).text}")
    elif name == "win" and node:
        w.emit(f"win({_seat(w, node).text})")
    elif node:
        scores = sequences.lasting(w, expressions.term(w, node))
        best = w.temporary()
        w.assign(best, expressions.as_number(w, scores.item(literal(0))))
        sign = ">" if name == "win_highest" else "<"
        statements.loop(w, scores, lambda score: sequences.keep_better(w, best, expressions.as_number(w, score), sign))

        def reward(seat: Term) -> None:
            assert isinstance(seat, Num)
            test = conditions.compare(w, expressions.as_number(w, scores.item(seat)), "=", terms.variable(best))
            conditions.branch(w, test, partial(w.emit, f"win({seat.text})"))

        statements.loop(w, sequences.counting(w, literal(0), scores.length, 1), reward)
    w.program.uses.add(name)
    if name.startswith("win"):
        w.program.wins.add(w.node)
        w.program.ties |= name != "win" or bool(w.loops) or w.role != "move" or len(w.program.wins) > 1
    w.changing(TURN, PASSING if name == "end_turn" else ENDING)
    if w.facts is not None:
        w.facts = w.facts | {TURN: Fact(1, 1, frozenset())}


def _seat(w: Writer, node: ast.expr) -> Num:
    seat, players = expressions.number(w, node), expressions.as_number(w, expressions.state(w, Rules.players))
    if seat.text == w.program.name_of(Rules.player) or seat.within(0, players.low - 1):
        return seat
    seat = w.simple(seat)
    w.emit(f"ASSERT {seat.text} >= 0 AND {seat.text} < {players.text}")
    return seat.narrowed(0, players.high - 1)


def _message(w: Writer, node: ast.expr) -> Text:
    found = expressions.term(w, node)
    if not isinstance(found, Text):
        raise w.mistake(f"a message is words, and this is {expressions.describe(found)}", 'Write f"{value}".', node)
    if len(found.words or "") > SAFE_WIDTH:
        raise w.mistake(
            f"this message has {len(found.words or '')} characters, and a row holds {SAFE_WIDTH}", node=node
        )
    return found


def _redraw(w: Writer) -> None:
    if w.facts is not None and SCREEN not in w.facts:
        w.emit("redraw")
    w.changing(SCREEN)
    w.note_a_redraw()


def _wait(w: Writer, node: ast.expr | None) -> None:
    seconds = sequences.constants(expressions.term(w, node)) if node else 1
    if not isinstance(seconds, int | float) or not 0 <= seconds <= _LONGEST_PAUSE:
        raise w.mistake(f"a pause takes a constant number of seconds, up to {_LONGEST_PAUSE}")
    if seconds:
        w.emit(w.program.pause(seconds))


def _play(w: Writer, node: ast.expr) -> None:
    if isinstance(node, ast.IfExp):
        test = conditions.test(w, node.test)
        conditions.branch(w, test, partial(_play, w, node.body), partial(_play, w, node.orelse))
        return
    tune = sequences.constants(expressions.term(w, node))
    if not isinstance(tune, tuple | list) or not all(isinstance(note, Note) for note in tune):
        raise w.mistake("a tune is a constant tuple of notes", "Write TUNE = (Note(200, 440),) above the class.", node)
    for place, note in enumerate(tune):
        try:
            validate(note)
        except SpecError as error:
            raise w.mistake(f"note {place + 1} of this tune: {error.field} {error.problem}", error.hint, node) from None
    if tune:
        w.emit(w.program.tune(tuple(tune)))
    w.changing(WORLD)


def _require(w: Writer, condition: ast.expr, reason: ast.expr | None) -> None:
    if w.role != "guard":
        raise w.mistake("require() belongs at the top of a move", "Return True or False from here, and require that.")

    def refuse() -> None:
        # The words are made only if they are shown, which is straight after this routine returns.
        with w.aside() as block:
            message = _message(w, reason) if reason else Text("", "")
            w.emit(f"say({message.text})")
        w.include(replace(block, lines=[]))
        w.program.uses.update(["silent refusal"] * (message.words == ""))
        w.emit(f"RETURN {-1 if message.words == '' else w.program.reason(block.lines)}")
        w.results.append(literal(1))
        w.facts = None

    conditions.branch(w, conditions.test(w, condition).negated(), refuse)


def _can(w: Writer, node: ast.expr, arguments: Sequence[ast.expr]) -> Num:
    found = expressions.term(w, node)
    if (move := move_of(found.value) if isinstance(found, Known) else None) is None:
        raise w.mistake("can() takes a move", "Write self.can(self.hold), with no brackets after the move.")
    argument = _move_argument(w, move, arguments)
    test = conditions.every(w, [partial(is_open, w, move), lambda: passes(w, w.program.guard(w, move), argument)])
    return conditions.as_flag(w, test)


def is_open(w: Writer, move: Move) -> conditions.Test:
    """Whether a move is in its phase, and passes its gate."""
    return conditions.every(w, [partial(in_phase, w, move), lambda: passes(w, w.program.gate(w, move), None)])


def passes(w: Writer, guard: Routine | None, argument: Num | None) -> conditions.Test:
    if guard is None or guard.result is None:
        return conditions.nonzero(w, literal(1))
    w.block.reads |= guard.block.reads
    reads = frozenset(guard.block.reads) | (argument.reads if argument else frozenset())
    refusal = Num(f"{guard.name}({argument.text if argument else ''})", -1, terms.ENDLESS, reads)
    return conditions.nonzero(w, refusal).negated()


def in_phase(w: Writer, move: Move) -> conditions.Test:
    declared = w.program.rules.declared.phase
    if declared is None or not move.phases:
        return conditions.nonzero(w, literal(1))
    phase = expressions.as_number(w, expressions.state(w, declared), enums=True)
    return conditions.some(w, [partial(conditions.compare, w, phase, "=", literal(each)) for each in move.phases])


# Lists, dice and bags


def list_methods(owner: Term) -> dict[str, tuple[int, ...]]:
    """The methods of a list, and how many arguments each may be given."""
    declared = owner.declared if isinstance(owner, Array) else None
    counts: dict[str, tuple[int, ...]] = {"count": (1,), "index": (1,)}
    counts |= {"fill": (1,), "reset": (0,)} if declared else {}
    counts |= {"roll": (0, 1)} if isinstance(declared, Dice) else {"draw": (0,)} if isinstance(declared, Bag) else {}
    return counts


def _list_method(w: Writer, owner: Term, name: str, node: ast.Call) -> Term:
    declared, counts = owner.declared if isinstance(owner, Array) else None, list_methods(owner)
    if name not in counts:
        raise w.mistake(f"this list has no method {name} that can be compiled", suggestion(name, counts))
    if len(node.args) not in counts[name] or node.keywords:
        raise w.mistake(f"{name}() takes {'one number' if counts[name][-1] else 'nothing'} in its brackets")
    if node.args and any(isinstance(part, ast.Call) for part in ast.walk(node.args[0])):
        owner = expressions.steady(w, owner)
    value = expressions.number(w, node.args[0], enums=True) if node.args else None
    if value and name in ("count", "index"):
        return (sequences.count if name == "count" else sequences.index_of)(w, owner, value)
    assert isinstance(owner, Array) and declared is not None
    if value and name == "fill":
        if len(owner.lengths) > 1:
            raise w.mistake("fill() is for a list of plain values", "Fill each row, or call reset().")
        row, filler = replace(owner, indexes=tuple(map(w.kept, owner.indexes))), w.kept(value)
        places = sequences.counting(w, literal(0), owner.lengths[0], 1)
        statements.loop(w, places, lambda n: statements.store_item(w, row, expressions.as_number(w, n), filler))
        return NOTHING
    changed: list[Many[Any]] = [declared]
    result: Term = NOTHING
    if name == "draw":
        result = terms.variable(drawn := w.temporary(), 0, owner.lengths[0].high - 1)
        w.emit(f"{drawn} = draw_{owner.name}()")
        w.forget([drawn])
    elif name == "roll":
        w.emit(f"roll_one_{owner.name}({value.text})" if value else f"roll_{owner.name}")
    else:
        w.emit(w.program.reset(owner))
        changed += [declared.held, declared.kind] if isinstance(declared, Dice) else []
    for each in changed:
        values = starting_values(each) if name == "reset" else [each.scalar.low, each.scalar.high]
        values = [1, each.scalar.high] if name == "roll" else values
        w.program.note_store(w.program.name_of(each), min(values), max(values))
        w.changing(w.program.name_of(each))
        w.mark(w.program.name_of(each), lone=name == "reset")
    return result


# Python's own


def _built_in(w: Writer, name: str, node: ast.Call) -> Term:
    options = {each.arg: each.value for each in node.keywords}
    allowed_option = {"min": "default", "max": "default", "sorted": "reverse", "zip": "strict", "enumerate": "start"}
    for option in options:
        if option != allowed_option.get(name):
            raise w.mistake(f"{name}() cannot be compiled with {option}=", "Write a loop that keeps the best so far.")
    sign = ">" if name == "max" else "<"
    match name, node.args:
        case "sum", [items]:
            return sequences.total(w, items)
        case "any" | "all", [items]:
            return sequences.any_or_all(w, items, name == "any")
        case "min" | "max", [items]:
            default = w.kept(expressions.number(w, options["default"])) if options else None
            return sequences.extreme(w, items, sign, default)
        case "min" | "max", [_, _, *_]:
            first, *others = (expressions.as_number(w, each) for each in expressions.several(w, node.args))
            best = w.temporary()
            kind = w.assign(best, first).kind
            for other in others:
                sequences.keep_better(w, best, other, sign)
                kind = terms.either_kind(kind, other.kind)
            return terms.variable(best, kind=kind)
        case "len", [ast.Call(func=ast.Name(id="set"), args=[items])]:
            return sequences.different(w, sequences.new_list(w, items))
        case "list" | "tuple", [items]:
            return sequences.new_list(w, items)
        case "sorted", [items]:
            downwards = expressions.number(w, options["reverse"]).constant if options else 0
            if downwards is None:
                raise w.mistake("reverse= must be True or False")
            return sequences.sort(w, sequences.new_list(w, items), "<" if downwards else ">")
        case "bool", [condition]:
            return conditions.as_flag(w, conditions.test(w, condition))
        case "str", [value]:
            spelt = ast.JoinedStr([ast.FormattedValue(value, -1, None)])
            return expressions.term(w, ast.copy_location(spelt, node))
    return _of_terms(w, name, expressions.several(w, [*node.args, *options.values()] if name != "zip" else node.args))


def _of_terms(w: Writer, name: str, found: list[Term]) -> Term:
    number = partial(expressions.as_number, w)
    match name, found:
        case "abs", [value]:
            return terms.absolute(number(value))
        case "int", [value]:
            return replace(number(value), kind=int)
        case "divmod", [left, right]:
            left, right = w.kept(number(left)), w.kept(number(right))
            return Items(
                tuple(expressions.binary(w, operator, left, right) for operator in (ast.FloorDiv(), ast.Mod()))
            )
        case "len", [Text(words=str(words))]:
            return literal(len(words))
        case "len", [Text(text=text)]:
            return w.kept(Num(f"LEN({text})", 0, _LONGEST_STRING))
        case "len", [items]:
            length = sequences.series(w, items).length
            if length.low >= 0:
                return length
            w.assign(longest := w.temporary(), length)
            sequences.keep_better(w, longest, literal(0), ">")
            return terms.variable(longest)
        case "range", [end]:
            return sequences.counting(w, literal(0), number(end), 1)
        case "range", [first, end, *steps] if len(steps) < 2:
            if not (step := number(steps[0]).constant if steps else 1):
                raise w.mistake("the step of a range must be a constant, and not 0", "Write a 'while' loop.")
            return sequences.counting(w, number(first), number(end), step)
        case "reversed", [items]:
            forwards = sequences.lasting(w, items)
            last = w.kept(terms.subtract(forwards.length, literal(1)))
            return Series(forwards.length, lambda n: forwards.item(terms.subtract(last, n).narrowed(0, last.high)))
        case "enumerate", [items, *starts] if len(starts) < 2:
            counted, start = sequences.lasting(w, items), w.kept(number(starts[0])) if starts else literal(0)
            return Series(counted.length, lambda n: Items((terms.add(n, start), counted.item(n))))
        case "zip", [_, _, *_]:
            rows = [sequences.lasting(w, each) for each in found]
            w.assign(shortest := w.temporary(), rows[0].length)
            for row in rows[1:]:
                sequences.keep_better(w, shortest, row.length, "<")
            return Series(w.known(terms.variable(shortest)), lambda n: Items(tuple(row.item(n) for row in rows)))
    raise w.mistake(f"{name}() cannot be compiled with {len(found)} arguments")
