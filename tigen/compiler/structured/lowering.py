"""From the blocks of one routine to steps with labels."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import reduce

from tigen.basic import syntax as s
from tigen.basic.dialect import Dialect
from tigen.checker.jumps import is_call, retargeted
from tigen.checker.values import COMPARISONS, constant, unbracketed
from tigen.compiler.problems import Problems, place_of
from tigen.compiler.structured import nodes as n
from tigen.compiler.structured.emitter import Emitter
from tigen.compiler.structured.operations import Evaluator, needs_statements, takes_values_first
from tigen.compiler.structured.scopes import Routine, Routines
from tigen.compiler.structured.tables import fill_table
from tigen.schema.record import suggestion

_MOST_INDEXED_CASES = 255

Declaration = s.Dim | s.Def | s.OptionBase


@dataclass(frozen=True)
class LoweringContext:
    """What the lowering of each routine shares with the others."""

    routines: Routines
    dialect: Dialect
    problems: Problems
    serial: Iterator[int]
    tables_may_read: bool


@dataclass(frozen=True)
class _OpenLoop:
    word: str
    again: str
    done: str


class Lowering:
    """Lowers a routine at once. The results are `steps`, `declarations` to hoist, and the PROCs that it `calls`."""

    def __init__(self, routine: Routine, shared: LoweringContext) -> None:
        self.routine = routine
        self.declarations: list[Declaration] = []
        self.calls: dict[str, s.Statement] = {}
        self._shared = shared
        self._out = Emitter(shared.serial, self._without_operations)
        self._evaluator = Evaluator(self._kept, self._call)
        self._loops: list[_OpenLoop] = []
        self._whole_routine()
        self.steps = self._out.steps

    def _complain(self, message: str, part: s.Node | None = None, hint: str | None = None) -> None:
        self._shared.problems.add(message, place_of(self._out.source, part), hint)

    def _whole_routine(self) -> None:
        out, header = self._out, self.routine.header
        if isinstance(header, n.Procedure):
            out.place(header.name)
        self._block(self.routine.body)
        out.source = header or (self.routine.body or (out.source,))[-1]
        if isinstance(header, n.SubBlock):
            out.emit(s.Simple("SUBEND"))
        elif out.reachable and self.routine.word == "FUNCTION":
            self._complain("this FUNCTION can reach its end with no value", hint="Finish it with RETURN and a value.")
        elif out.reachable:
            out.emit(s.Return() if header else s.Simple("END"))

    def _block(self, block: n.Block) -> None:
        outer = self._out.source
        for statement in block:
            self._out.source = statement
            self._statement(statement)
        self._out.source = outer

    def _statement(self, statement: s.Statement) -> None:
        out = self._out
        match statement:
            case n.Constant() | n.Procedure() | n.SubBlock():
                pass
            case n.Local(names):
                arrays = tuple(name for name in names if isinstance(name, s.Element))
                self.declarations.append(s.Dim(arrays, origin=statement.origin, at=statement.at))
            case s.Dim() | s.Def() | s.OptionBase():
                self._refuse_operations(statement)
                self.declarations.append(statement)
            case n.Result(s.Name(name)) if "__" in name and name in self.routine.labels:
                out.emit(s.Return(self.routine.labels[name]))  # the error handler of a macro
            case n.Result(value):
                assert isinstance(self.routine.header, n.Procedure)
                out.emit(s.Assign((_result_of(self.routine.header.name),), value))
                out.emit(s.Return())
            case n.Table():
                if array := fill_table(statement, out, self._shared.problems, may_read=self._shared.tables_may_read):
                    self.declarations.append(array)
            case n.Label(name):
                out.place(self.routine.labels[name])
            case s.If():
                self._if(statement)
            case n.ForLoop():
                self._for(statement)
            case n.Loop():
                self._loop(statement)
            case n.Select():
                self._select(statement)
            case n.Assert(condition):
                out.stop_unless(condition)
            case n.Section(name, body):
                outer, out.section = out.section, name
                self._block(body)
                out.section = outer
            case n.Delay(body):
                was_delay, out.delay = out.delay, True
                self._block(body)
                out.delay = was_delay
            case _ if (label := self._jump_target(statement)) is not None:
                out.emit(s.Goto(label))
            case n.Invoke():
                self._invoke(statement)
            case s.Assign((_, _, *_)) if self._shared.dialect is Dialect.TI:
                self._assign_each(statement)
            case _:
                out.emit(self._with_labels(statement))

    # Labels and procedures

    def _find_label(self, name: str) -> str | None:
        shared = {} if isinstance(self.routine.header, n.SubBlock) else self._shared.routines.main.labels
        return self.routine.labels.get(name) or shared.get(name)

    def _label(self, name: s.Target, *, gosub: bool = False) -> str:
        name = str(name)
        if label := self._find_label(name):
            return label
        if name not in self._shared.routines.procedures:
            self._complain(f"there is no label {name}", hint=self._nearest(name))
        elif gosub:
            self._procedure(name, 0)
        else:
            self._complain(
                f"{name} is a {self._shared.routines.procedures[name].word}, not a label",
                hint="Call it by its name alone.",
            )
        return name

    def _nearest(self, name: str) -> str | None:
        routines = self._shared.routines
        known = [*self.routine.labels, *routines.main.labels, *routines.procedures]
        hint = suggestion(name, known)
        return hint if hint.endswith("?") else None

    def _with_labels(self, statement: s.Statement) -> s.Statement:
        if isinstance(statement, s.Print) and isinstance(name := statement.using, s.Name) and not s.is_string(name):
            statement = replace(statement, using=name.name)
        return retargeted(statement, lambda target: self._label(target, gosub=is_call(statement)))

    def _jump_target(self, statement: s.Statement) -> str | None:
        """Where the statement goes, if all that it does is to jump."""
        match statement:
            case s.Goto(target):
                return self._label(target)
            case n.Invoke(name, (), bare=True):
                return self._find_label(name)
            case n.Leave(word, again):
                for loop in reversed(self._loops):
                    if loop.word == word:
                        return loop.again if again else loop.done
                self._complain(f"this is not inside a {word} loop", statement)
                return ""
        return None

    def _procedure(self, name: str, arguments: int) -> Routine | None:
        procedure = self._shared.routines.procedures.get(name)
        if procedure is None:
            hint = f"To go to that label, write GOTO {name} or GOSUB {name}." if self._find_label(name) else None
            self._complain(f"there is no PROC or statement called {name}", hint=hint or self._nearest(name))
        elif isinstance(self.routine.header, n.SubBlock):
            self._complain(f"a SUB cannot call the {procedure.word} {name}: it has variables of its own")
        elif arguments != (wanted := len(procedure.parameters)):
            message = f"{name} takes {wanted} argument{'s' * (wanted != 1)}, not {arguments}"
            self._complain(message, hint=f"It is defined at {procedure.header and procedure.header.origin}.")
        else:
            self.calls.setdefault(name, self._out.source)
            return procedure
        return None

    def _invoke(self, call: n.Invoke) -> None:
        if (procedure := self._procedure(call.name, len(call.arguments))) is not None:
            # A call among the arguments may use the same parameters, so all such calls come first.
            for parameter, argument in zip(procedure.parameters, self._evaluator.in_order(call.arguments), strict=True):
                self._out.emit(s.Assign((parameter,), argument))
            self._out.emit(s.Gosub(call.name))

    # Values that need statements of their own

    def _without_operations(self, statement: s.Statement) -> s.Statement:
        if takes_values_first(statement) and any(map(needs_statements, s.walk(statement))):
            statement = self._evaluator.statement(statement)
        self._refuse_operations(statement)
        return statement

    def _refuse_operations(self, statement: s.Statement) -> None:
        for node in s.walk(statement):
            if needs_statements(node):
                what = f"the FUNCTION {node.name}" if isinstance(node, s.Function) else "a MOD of RND or of a DEF"
                self._complain(f"{what} cannot stand in this statement", node, "Put its value in a variable first.")
            elif isinstance(node, s.Element) and not node.subscripts:
                self._complain(f"there is no FUNCTION called {node.name}", node, self._nearest(node.name))

    def _call(self, call: s.Function) -> s.Expression:
        self._invoke(n.Invoke(call.name, call.arguments))
        return self._kept(_result_of(call.name))

    def _kept(self, value: s.Expression, purpose: str = "value") -> s.Expression:
        variable = self._out.new_variable(purpose, string=s.is_string(value))
        self._out.emit(s.Assign((variable,), value))
        return variable

    def _evaluated_once(self, value: s.Expression, purpose: str) -> s.Expression:
        is_simple = isinstance(unbracketed(value), s.Name | s.String) or constant(value) is not None
        return value if is_simple else self._kept(value, purpose)

    def _assign_each(self, statement: s.Assign) -> None:
        value = self._evaluated_once(statement.value, "value")
        # As in Extended BASIC, `I, A(I) = 3` takes the subscript before it changes I.
        for target in sorted(statement.targets, key=lambda target: isinstance(target, s.Name)):
            self._out.emit(s.Assign((target,), value))

    # Blocks

    def _if(self, statement: s.If) -> None:
        out = self._out
        if len(statement.then) == 1 and (target := self._lone_jump(statement.then[0])) is not None:
            out.jump_if(statement.condition, target)
            self._block(statement.otherwise)
            return
        otherwise, done = out.new_label(), out.new_label()
        out.jump_if(statement.condition, otherwise, holds=False)
        self._block(statement.then)
        rejoins = bool(statement.otherwise) and out.jump(done)
        out.place(otherwise)
        self._block(statement.otherwise)
        if rejoins:
            out.place(done)

    def _lone_jump(self, statement: s.Statement) -> str | None:
        outer, self._out.source = self._out.source, statement
        target = self._jump_target(statement)
        self._out.source = outer
        return target

    def _loop_body(self, word: str, body: n.Block) -> _OpenLoop:
        loop = _OpenLoop(word, self._out.new_label(), self._out.new_label())
        self._loops.append(loop)
        self._block(body)
        self._loops.pop()
        return loop

    def _for(self, statement: n.ForLoop) -> None:
        self._out.emit(statement.head)
        loop = self._loop_body("FOR", statement.body)
        self._out.place(loop.again)
        self._out.emit(statement.tail)
        self._out.place(loop.done)

    def _loop(self, statement: n.Loop) -> None:
        out = self._out
        top, refused = out.new_label(), out.new_label()
        out.place(top)
        if before := statement.before:
            out.jump_if(before.condition, refused, holds=before.until)
        loop = self._loop_body(statement.word, statement.body)
        out.place(loop.again)
        if after := statement.after:
            out.source = after
            out.jump_if(after.condition, top, holds=not after.until)
        else:
            out.jump(top)
        out.place(refused)
        out.place(loop.done)

    def _select(self, select: n.Select) -> None:
        out = self._out
        done = out.new_label()
        entries = [out.new_label() for _ in select.cases]
        if select.indexed:
            out.emit(s.OnJump(select.selector, self._jump_table(select.cases, entries, done)))
        selector = select.selector
        if any(needs_statements(node) for case in select.cases for value in case.values for node in s.walk(value)):
            selector = self._kept(selector, "selector")  # a FUNCTION among the cases may change it
        elif not select.indexed:
            selector = self._evaluated_once(selector, "selector")
        for case, entry, following in zip(select.cases, entries, [*entries[1:], done], strict=False):
            out.source = case
            out.place(entry)
            if case.values and not select.indexed:
                for value in case.values if constant(selector) is None else ():
                    if hint := _case_advice(value):
                        message = "this CASE does not match what it seems to"
                        self._shared.problems.add(message, place_of(case, value), hint, "warning")
                out.jump_if(_any_of(selector, case.values), following, holds=False)
            self._block(case.body)
            if following != done:
                out.jump(done)
        out.place(done)

    def _jump_table(self, cases: tuple[n.Case, ...], entries: list[str], done: str) -> tuple[str, ...]:
        table: dict[int, str] = {}
        otherwise = done
        for case, entry in zip(cases, entries, strict=True):
            if not case.values:
                otherwise = entry
            for value in case.values:
                low, high = map(constant, (value.low, value.high) if isinstance(value, n.Span) else (value, value))
                if not (isinstance(low, int) and isinstance(high, int) and 1 <= low <= high <= _MOST_INDEXED_CASES):
                    message = f"SELECT ON takes whole constants from 1 to {_MOST_INDEXED_CASES}"
                    self._shared.problems.add(message, place_of(case, value), "SELECT CASE takes any values.")
                    continue
                for index in range(low, high + 1):
                    table.setdefault(index, entry)
        return tuple(table.get(index, otherwise) for index in range(1, max(table, default=1) + 1))


def _result_of(function: str) -> s.Name:
    """The variable in which a FUNCTION leaves its value."""
    return s.Name(f"the value of {function}")


def _case_advice(value: s.Expression) -> str | None:
    """What to write instead of a value after CASE that is surely not what was meant."""
    match value:
        case s.Binary(operator) if operator in COMPARISONS:
            return f"This compares the selector with -1 or 0. Write CASE IS {operator} and a value."
        case s.Binary("OR", left, right) if None not in (constant(left), constant(right)):
            return "This OR makes one number of the two. Put a comma between them."
        case n.Span(low, high) if (a := constant(low)) is not None and (b := constant(high)) is not None and a > b:
            return "Put the lower value first."
    return None


def _any_of(selector: s.Expression, values: tuple[s.Expression, ...]) -> s.Expression:
    def test(value: s.Expression) -> s.Expression:
        if isinstance(value, n.Span):
            return s.Binary("AND", s.Binary(">=", selector, value.low), s.Binary("<=", selector, value.high))
        if isinstance(value, n.Is):
            return s.Binary(value.operator, selector, value.value)
        return s.Binary("=", selector, value)

    return reduce(lambda left, right: s.Binary("OR", left, right), map(test, values))
