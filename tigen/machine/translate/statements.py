"""Which function translates which statement, and the few statements that have no module of their own."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from tigen.basic import syntax as s
from tigen.machine.runtime import data
from tigen.machine.translate import calls, control, dialogue
from tigen.machine.translate.expressions import evaluate, number, place, store
from tigen.machine.translate.values import IDLE, push
from tigen.machine.translate.writer import BlockWriter

_DECLARATIONS = (s.Remark, s.Data, s.Image, s.Dim, s.OptionBase, s.Def)


def executes(statement: s.Statement) -> bool:
    """Whether the statement does anything when the program reaches it."""
    return not isinstance(statement, (*_DECLARATIONS, s.Sub, s.StrayElse))


def _assign(w: BlockWriter, statement: s.Assign) -> None:
    load, targets = IDLE, []
    for node in statement.targets:
        targets.append(place(w, node, load))
        load = push(w, load)
    value = evaluate(w, statement.value, load)
    w.fail_if_malformed()
    if len(targets) > 1:
        value = value._replace(code=w.keep(value.code))
    for target in reversed(targets):
        store(w, target, value, load)
        value = value._replace(length=None)


def _read(w: BlockWriter, statement: s.Read) -> None:
    for node in statement.targets:
        target = place(w, node)
        read = data.read_string if target.string else data.read_number
        dialogue.store_new(w, target, w.keep(w.call(read, "m")))


def _restore(w: BlockWriter, statement: s.Restore) -> None:
    if statement.channel is not None:
        dialogue.restore_file(w, statement.channel)
    elif statement.target is None:
        w.do(data.restore, 0)
    else:
        w.owed += w.pricer.restore(statement.target)
        w.do(data.restore, statement.target)


def _randomize(w: BlockWriter, statement: s.Randomize) -> None:
    if statement.seed is None:
        w.settle()
        w.emit("m.random.generator.randomize(m.frame)")
    else:
        w.emit(f"m.random.generator.seed({number(w, statement.seed).code})")


def _nothing(w: BlockWriter, statement: s.Statement) -> None:
    """The pre-scan has done all that there is to do."""


TRANSLATORS: dict[type[s.Statement], Callable[[BlockWriter, Any], None]] = {
    s.Accept: dialogue.accept,
    s.Assign: _assign,
    s.Breakpoints: control.breakpoints,
    s.Call: calls.call,
    s.Close: dialogue.close,
    s.Delete: dialogue.delete,
    s.For: control.for_,
    s.Gosub: control.gosub,
    s.Goto: control.goto,
    s.Input: dialogue.input_,
    s.Next: control.next_,
    s.OnEvent: control.on_event,
    s.OnJump: control.on_jump,
    s.Open: dialogue.open_,
    s.Print: dialogue.print_,
    s.Randomize: _randomize,
    s.Read: _read,
    s.Restore: _restore,
    s.Return: control.return_,
    s.Run: control.run,
    s.Simple: control.simple,
    s.Sub: control.sub,
    **dict.fromkeys((*_DECLARATIONS, s.StrayElse, s.Malformed), _nothing),
}

# The second half of a statement that can pause, and the way into a SUB.
RESUMERS: dict[type[s.Statement], Callable[[BlockWriter, Any], None]] = {
    s.Accept: dialogue.resume_accept,
    s.Call: calls.resume_sound,
    s.Input: dialogue.resume_input,
    s.Sub: _nothing,
}
