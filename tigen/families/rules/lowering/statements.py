"""Statements: stores, branches and loops."""

from __future__ import annotations

import ast
import itertools
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from tigen.families.rules.lowering import conditions, expressions, sequences, terms
from tigen.families.rules.lowering.terms import GAME, Array, Items, Known, Num, Series, Term, Text, literal
from tigen.families.rules.lowering.writer import SCREEN, Facts, Loop, Writer, joined, widened
from tigen.rules.base import Rules
from tigen.rules.state import Choice, Dice, Scalar

_PATIENT_ROUNDS = 2  # of working out a loop's ranges, before those that still grow are taken to be endless

_INSTEAD: dict[type, tuple[str, str]] = {
    ast.Match: ("'match' cannot be compiled", "Write if and elif."),
    ast.Try: ("'try' cannot be compiled", "Test with 'if' first."),
    ast.Raise: ("'raise' cannot be compiled", "Refuse a move with self.require(...)."),
    ast.Assert: ("'assert' is for examples", "Refuse a move with self.require(...), or write an @invariant."),
    ast.FunctionDef: ("a function inside another cannot be compiled", "Make it a method."),
    ast.Global: ("a game cannot change anything outside its class", "Declare a variable in the class."),
    ast.Nonlocal: ("a game cannot change anything outside its class", "Declare a variable in the class."),
    ast.Delete: ("'del' cannot be compiled, as lists keep their length", "Set the item to 0."),
}


def block(w: Writer, body: Sequence[ast.stmt]) -> None:
    for node in body:
        if w.facts is not None:
            with w.at(node):
                _statement(w, node)


def _statement(w: Writer, node: ast.stmt) -> None:
    match node:
        case ast.Pass() | ast.Expr(value=ast.Constant()) | ast.AnnAssign(value=None):
            pass
        case ast.Expr(value=ast.Call() as call):
            expressions.term(w, call)
        case ast.Expr(value=value):
            is_method = isinstance(found := expressions.term(w, value), Known) and callable(found.value)
            raise w.mistake(
                "this line does nothing", "Add () to call it." if is_method else "Write = to set a variable."
            )
        case ast.Assign(targets=targets, value=value):
            _assign(w, targets, value)
        case ast.AnnAssign(target=target, value=ast.expr() as value):
            _assign(w, [target], value)
        case ast.AugAssign():
            _update(w, node)
        case ast.If(test=test, body=body, orelse=otherwise):
            conditions.branch(w, conditions.test(w, test), partial(block, w, body), partial(block, w, otherwise))
        case ast.For(orelse=[_, *_]) | ast.While(orelse=[_, *_]):
            raise w.mistake("a loop cannot have an 'else'", "Set a flag before 'break', and test it after the loop.")
        case ast.For():
            _for(w, node)
        case ast.While():
            _while(w, node)
        case ast.Break():
            leave_loop(w)
        case ast.Continue():
            w.emit(f"CONTINUE {w.loops[-1].word}")
            w.loops[-1].continues.append(w.facts)
            w.facts = None
        case ast.Return(value=value):
            _return(w, value)
        case _:
            raise w.mistake(
                *_INSTEAD.get(type(node), ("this kind of statement cannot be compiled", "Move it out of the class."))
            )


def _return(w: Writer, node: ast.expr | None) -> None:
    if isinstance(node, ast.IfExp):
        test = conditions.test(w, node.test)
        conditions.branch(w, test, partial(_return, w, node.body), partial(_return, w, node.orelse))
        return
    if node and expressions.joins_flags(w, node):
        yes, no = (ast.copy_location(ast.Constant(value), node) for value in (True, False))
        _return(w, ast.IfExp(node, yes, no))
        return
    found = expressions.term(w, node) if node else terms.NOTHING
    if w.facts is None:
        return
    if w.role == "guard":
        raise w.mistake("a move cannot return before its last require()")
    if isinstance(found, Known) and found.value is None:
        w.results.append(None)
        w.emit("RETURN")
    elif w.role != "helper":
        hint = "Call the move: self.roll()." if w.role == "computer" else None
        raise w.mistake(f"{w.function.__name__}() cannot return anything", hint)
    elif isinstance(found, Num):
        w.results.append(found)
        w.emit(f"RETURN {found.text}")
    else:
        hint = "Return one number, or put the results in variables of the game."
        raise w.mistake(f"a method cannot return {expressions.describe(found)}", hint)
    w.facts = None


# Stores


def _assign(w: Writer, targets: Sequence[ast.expr], node: ast.expr) -> None:
    value = expressions.term(w, node)
    shared_out = all(isinstance(target, ast.Tuple) for target in targets)
    # A loop makes each of its new lists in the same array, so a second name would not keep the old one, as in Python.
    made_here = isinstance(value, Array) and not value.declared
    if made_here and (isinstance(node, ast.Name) or len(targets) > 1) and not shared_out:
        raise w.mistake("this list cannot be given a second name", "Use its first name, or copy it with list(...).")
    if isinstance(value, Known) and value.value is None and w.facts is not None:
        if isinstance(node, ast.Call):
            hint = "Call it on a line of its own. After roll(), read a face from the dice, as in self.dice[0]."
            raise w.mistake(f"{ast.unparse(node.func)}() gives no value", hint, node)
        raise w.mistake("a game has no None", "Let a number such as -1 stand for it.", node)
    calls_first = any(isinstance(part, ast.Call) for target in targets for part in ast.walk(target))
    if len(targets) > 1 or calls_first:
        value = expressions.steady(w, value)
    for target in targets:
        assign_to(w, target, value)


def unpacked(w: Writer, target: ast.expr, value: Term) -> list[tuple[ast.expr, Term]]:
    """The parts of `a, b = value`."""
    if not isinstance(target, ast.Tuple | ast.List):
        raise w.mistake("this cannot be set", node=target)
    items = sequences.series(w, value)
    if items.length.constant != len(target.elts):
        raise w.mistake(f"this does not have exactly {len(target.elts)} items to share out")
    return [(part, items.item(literal(place))) for place, part in enumerate(target.elts)]


def assign_to(w: Writer, target: ast.expr, value: Term) -> None:
    match target:
        case ast.Name(id=name) if isinstance(value, Num) and isinstance(w.names.get(name, value), Num):
            w.bind(name, w.known(value))
        case ast.Name(id=name):
            if _times_set(w.tree, name) > 1 and not _stays_in_its_loops(w.tree, name):
                raise w.mistake(
                    f"{name} holds {expressions.describe(value)}, so it can be set only once", "Use another name."
                )
            if isinstance(value, Series):
                raise w.mistake("this cannot be kept under a name", "Loop over it, or make it a list with list(...).")
            w.names[name] = expressions.steady(w, value)
        case ast.Attribute():
            store(w, _scalar(w, target), _stored(w, value))
        case ast.Subscript():
            store_item(w, *_place(w, target), _stored(w, value))
        case _:
            parts = unpacked(w, target, value)
            # All the values are taken before any is stored, as in `a, b = b, a`. The first needs no keeping.
            for part, item in [parts[0], *((part, expressions.steady(w, item)) for part, item in parts[1:])]:
                assign_to(w, part, item)


def _stored(w: Writer, value: Term) -> Num:
    if isinstance(value, Array | Items | Text):
        hint = "Set a list's items one by one, or use fill(). For words, keep a Choice."
        raise w.mistake(f"{expressions.describe(value)} cannot be stored", hint)
    return expressions.as_number(w, value, enums=True)


def _scalar(w: Writer, target: ast.Attribute) -> Scalar[Any]:
    owner = expressions.term(w, target.value)
    with w.at(target):
        expressions.attribute(w, owner, target.attr)  # refuses a name that is not declared
    declared = getattr(w.program.rules, target.attr, None) if owner is GAME else None
    if declared in (Rules.player, Rules.players):
        raise w.mistake(f"{target.attr} cannot be set", "end_turn(next_player) passes the turn to any player.")
    if not isinstance(declared, Scalar):
        hint = "Declare it as Number(low, high), Flag() or Choice(...). Set a list's items one by one, or use fill()."
        raise w.mistake(f"{target.attr} cannot be set", hint)
    return declared


def _place(w: Writer, target: ast.Subscript) -> tuple[Array, Num]:
    if isinstance(target.slice, ast.Slice | ast.Tuple):
        raise w.mistake("items are set one at a time", "Write a loop, and for a grid, grid[row][column].")
    array, found = expressions.several(w, [target.value, target.slice])
    if not isinstance(array, Array) or not (array.declared or array.own):
        raise w.mistake("only the game's lists, and those that this method made, can be changed")
    if len(array.lengths) > 1:
        raise w.mistake("this is a list, and cannot be replaced", "Set its items one by one, or use fill().")
    index = expressions.as_number(w, found, target.slice)
    if index.constant is not None:
        sequences.item(w, array, index)  # refuses one that is out of range
    if array.own and index.low < 0:
        index = terms.modulo(w.checked(index, -array.lengths[0].high, array.lengths[0].high - 1), array.lengths[0])
    return array, index


def _update(w: Writer, node: ast.AugAssign) -> None:
    """`target += value`, in which the target is found once, and read before the value is worked out."""
    if not isinstance(node.target, ast.Subscript):
        old, change = expressions.several(w, [node.target, node.value])
        assign_to(w, node.target, expressions.binary(w, node.op, old, change))
        return
    array, index = _place(w, node.target)
    index = index if index.simple else w.kept(index)
    with w.trial() as trial:
        expressions.term(w, node.value)
    if trial.changes:
        array, index = replace(array, indexes=tuple(map(w.kept, array.indexes))), w.kept(index)
    old = sequences.item(w, array, index)
    old = expressions.steady(w, old) if trial.changes else old
    store_item(w, array, index, _stored(w, expressions.binary(w, node.op, old, expressions.term(w, node.value))))


def _fitted(w: Writer, declared: Scalar[Any], value: Num, scratch: str | None = None) -> Num:
    """The value, held to a variable's range. It may be capped in the BASIC variable `scratch`."""
    enum = declared.enum if isinstance(declared, Choice) else None
    if value.kind is not enum and (enum or terms.is_plain_enum(value.kind)):
        wanted = f"a {enum.__name__}" if enum else "a number"
        raise w.mistake(f"this holds {wanted}, and cannot be given {expressions.describe(value)}")
    if enum:
        return value.narrowed(declared.low, declared.high)
    if not declared.capped:
        written_out = isinstance(getattr(w.node, "value", None), ast.Constant) and isinstance(w.node, ast.Assign)
        if written_out and not value.within(declared.low, declared.high):
            raise w.mistake(f"{value.text} is outside this variable's range, {declared.low} to {declared.high}")
        return w.checked(value, declared.low, declared.high)
    if value.within(declared.low, declared.high):
        return value
    name = scratch or w.temporary()
    w.assign(name, value)
    sequences.keep_better(w, name, literal(declared.high), "<")
    sequences.keep_better(w, name, literal(declared.low), ">")
    return w.known(terms.variable(name)).narrowed(declared.low, declared.high)


def store(w: Writer, declared: Scalar[Any], value: Num) -> None:
    name = w.program.name_of(declared)
    value = _fitted(w, declared, w.known(value), name)
    w.program.note_store(name, value.low, value.high)
    w.changing(name)
    w.assign(name, value)
    w.mark(name)


def store_item(w: Writer, array: Array, index: Num, value: Num) -> None:
    if array.declared is None:
        sequences.put(w, array, index, value)
        return
    value = _fitted(w, array.declared.scalar, value)
    flag = w.program.flags.get(array.name)
    if isinstance(array.declared, Dice):
        _check_face(w, array.declared, index, value := w.simple(value))
        w.emit(f"set_{array.name}({index.text}, {value.text})")
    else:
        index = w.simple(index) if flag and flag.length else index
        w.emit(f"{array.name}({', '.join(each.text for each in (*array.indexes, index))}) = {value.text}")
    w.program.note_store(array.name, value.low, value.high)
    w.change_item(array.name, index)


def _check_face(w: Writer, dice: Dice, index: Num, face: Num) -> None:
    """Stop the program unless the die has this face, or it is 0."""
    table = tuple(tuple(int(n == 0 or n in kind.sides) for n in range(dice.scalar.high + 1)) for kind in dice.kinds)
    if not all(row[n] for row in table for n in range(dice.scalar.high + 1) if face.low <= n <= face.high):
        kind = expressions.as_number(w, sequences.item(w, expressions.state(w, dice.kind), index))
        w.checked(expressions.as_number(w, sequences.item(w, sequences.item(w, Known(table), kind), face)), 1, 1)


# Loops


def _times_set(tree: ast.AST, name: str) -> int:
    sets = [part for part in ast.walk(tree) if isinstance(part, ast.Name) and isinstance(part.ctx, ast.Store)]
    return sum(part.id == name for part in sets) + sum(getattr(part, "arg", "") == name for part in ast.walk(tree))


def _stays_in_its_loops(node: ast.AST, name: str) -> bool:
    """Whether a name is set only as the target of loops, and used only inside them."""
    if isinstance(node, ast.For) and _times_set(node.target, name):
        return _stays_in_its_loops(node.iter, name) and not any(_times_set(part, name) for part in node.body)
    if isinstance(node, ast.GeneratorExp | ast.ListComp) and _times_set(node.generators[0].target, name):
        return _stays_in_its_loops(node.generators[0].iter, name)
    if name in (getattr(node, "id", None), getattr(node, "arg", None)):
        return False
    return all(_stays_in_its_loops(child, name) for child in ast.iter_child_nodes(node))


def _for(w: Writer, node: ast.For) -> None:
    items = sequences.lasting(w, expressions.term(w, node.iter))
    # BASIC's counter ends one step further on than Python's, so it can be the same variable only if nothing sees that.
    own = isinstance(node.target, ast.Name) and items.bounds and _stays_in_its_loops(w.tree, node.target.id)

    def body(item: Term) -> None:
        assign_to(w, node.target, item)
        block(w, node.body)

    loop(w, items, body, w.local(node.target.id) if own and isinstance(node.target, ast.Name) else None)


def loop(w: Writer, items: Series, body: Callable[[Term], object], counter: str | None = None) -> None:
    """Write a FOR over a series."""
    if items.length.high < 1 or w.facts is None:
        return
    name = counter or w.temporary()
    first, last, step = items.bounds or (literal(0), terms.subtract(items.length, literal(1)), 1)
    low, high = (first.low, last.high) if step > 0 else (last.low, first.high)

    def once() -> None:
        w.forget([name])
        w.learn(terms.variable(name), low, high)
        index = terms.variable(name, low, high)
        body(index if items.bounds else items.item(index))

    before = w.facts
    opening = f"FOR {name} = {first.text} TO {last.text}" + f" STEP {step}" * (step != 1)
    around, breaks = _repeat(w, "FOR", opening, "NEXT", once)
    w.facts = joined(around, *breaks, before if items.length.low < 1 else None)
    w.forget([name])


def _while(w: Writer, node: ast.While) -> None:
    def once() -> None:
        conditions.branch(w, conditions.test(w, node.test).negated(), partial(leave_loop, w))
        block(w, node.body)

    w.facts = joined(*_repeat(w, "DO", "DO", "LOOP", once)[1])


def _repeat(w: Writer, word: str, opening: str, closing: str, once: Callable[[], None]) -> tuple[Facts, list[Facts]]:
    """Write a loop, and return what is known at the end of its body and at each `break`.

    The body is compiled again and again, until what is known at its start also holds at its end.
    """
    start, temporaries, results = w.facts, w.temporaries, len(w.results)
    assert start is not None
    for rounds in itertools.count(1):
        w.facts, w.temporaries = start, temporaries
        del w.results[results:]
        w.loops.append(Loop(word))
        with w.aside() as body:
            once()
        ways_out = w.loops.pop()
        around = joined(w.facts, *ways_out.continues)
        w.facts = start
        # A variable that the body changes is marked for the redraw once, before the loop.
        for name in sorted(body.stores) if SCREEN not in body.changes else ():
            w.mark(name)
        again = joined(w.facts, around)
        assert again is not None
        if w.facts is not start:
            start = w.facts
        elif again == start:
            break
        else:
            start = again if rounds <= _PATIENT_ROUNDS else widened(start, again)
    w.emit(opening)
    w.include(body)
    w.close(closing)
    return around, ways_out.breaks


def leave_loop(w: Writer) -> None:
    w.emit(f"EXIT {w.loops[-1].word}")
    w.loops[-1].breaks.append(w.facts)
    w.facts = None
