"""Check each side of a chain ``a = b = c`` against the one before it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import sympy as sp

from lsq_helpers.latex.context import Context
from lsq_helpers.latex.definitions import as_definition
from lsq_helpers.latex.errors import LatexError, Malformed
from lsq_helpers.latex.expressions import leaves, stem_of, stems
from lsq_helpers.latex.introductions import define, is_new, model, restate
from lsq_helpers.latex.judge import judge, set_to_zero, wrong_sign
from lsq_helpers.latex.statements import Chain, Side
from lsq_helpers.latex.step import Finding, Step

Value = sp.Expr | LatexError
EQUALS = ("=", ":=", "=:")


def refusal(error: LatexError, line: int) -> Finding:
    """Return the finding for a side that could not be read."""
    return Finding(
        line, "unreadable" if isinstance(error, Malformed) else "undecided", error.reason
    )


def slope_in(value: Value) -> sp.Derivative | None:
    """Return the first derivative that `value` is a constant multiple of, if it is one."""
    if isinstance(value, LatexError):
        return None
    varying = [factor for factor in sp.Mul.make_args(value) if factor.has(sp.Derivative)]
    if len(varying) != 1 or not isinstance(varying[0], sp.Derivative):
        return None
    return varying[0] if varying[0].derivative_count == 1 else None


@dataclass
class Walk:
    """A walk along one chain, whose sides have the `values` given."""

    context: Context
    chain: Chain
    values: list[Value]
    start: int = 0  # Where the present run of equals signs starts.
    trusted: int | None = None  # The side before the latest step that was not proved.
    wrong: int | None = None  # The latest side that carries a slip.
    slip_line: int = 0

    def findings(self) -> Iterator[tuple[Finding, Step | None]]:
        """Yield the finding on each step, with the step if it was checked."""
        for place, side in enumerate(self.chain.sides[1:], start=1):
            before, value = self.values[place - 1 : place + 1]
            if place == 1 and isinstance(before, Malformed):
                yield refusal(before, self.chain.sides[0].line), None
            elif isinstance(value, LatexError):
                yield refusal(value, side.line), None
            elif side.relation not in EQUALS:
                yield Finding(side.line, "undecided", f"{side.relation} is not checked"), None
            elif isinstance(before, LatexError):
                yield self._across_gap(place, before), None
            else:
                step = self._step(place - 1, place)
                yield self._link(place, side, step), step
            if side.relation not in EQUALS:
                self._remember_slip()
                self.start, self.trusted, self.wrong = place, None, None
        self._remember_slip()

    def _run(self) -> list[Value]:
        """Return the values of the present run of equals signs."""
        later = enumerate(self.chain.sides[self.start + 1 :], start=self.start + 1)
        end = next((place for place, side in later if side.relation not in EQUALS), None)
        return self.values[self.start : end]

    def _step(self, before: int, place: int) -> Step:
        so_far = [v for v in self.values[self.start : place + 1] if not isinstance(v, LatexError)]
        derivative = next((value for value in so_far if value.has(sp.Derivative)), None)
        return Step(
            sides=(self.values[before], self.values[place]),
            line=self.chain.sides[place].line,
            prose=self.chain.block.prose,
            opens_chain=before == self.start or self.values[place] == 0,
            derivative=None if 0 in so_far else derivative,
            one_case=self.chain.one_case,
        )

    def _across_gap(self, place: int, error: LatexError) -> Finding:
        """Deal with a side after one that could not be read. It cannot be blamed for a slip."""
        line, value = self.chain.sides[place].line, self.values[place]
        readable = [
            k for k in range(self.start, place) if not isinstance(self.values[k], LatexError)
        ]
        slopes = [slope for slope in map(slope_in, self._run()) if slope is not None]
        if value == 0 and slopes:
            return set_to_zero(self.context, slopes, line)
        if found := self._complete_definition(place):
            return found
        if readable and self.context.holds(
            self.context.meaning(self._step(readable[-1], place).sides)
        ):
            return Finding(line, "proved")
        return Finding(
            line, "undecided", error.reason if place == 1 else "the side before was not read"
        )

    def _complete_definition(self, place: int) -> Finding | None:
        """Take a later side as the value of the chain's name, if the earlier ones were unclear."""
        context, head, value = self.context, self.values[self.start], self.values[place]
        if isinstance(head, LatexError):
            return None
        definition = as_definition(head, value, self.chain.sides[place].line)
        if definition is None or stem_of(definition.head) in stems(value):
            return None
        unclear = context.roles.unexplained(context.definitions.unfold(head))
        was_defined = context.definitions.find(definition.head)
        return (
            define(context, definition)
            if is_new(context, definition) or (was_defined and unclear and leaves(value))
            else None
        )

    def _link(self, place: int, side: Side, step: Step) -> Finding:
        context, run = self.context, self._run()
        slopes = [slope for slope in map(slope_in, run) if slope is not None]
        only_slopes = all(side == 0 or slope_in(side) is not None for side in step.sides)
        first_zero = (
            0 in step.sides
            and 0 not in self.values[self.start : place - 1]
            and (step.sides[1] == 0 or only_slopes or place == self.start + 1)
        )
        if slopes and 0 in run and (first_zero or (only_slopes and _differ_in_variable(step))):
            if step.sides[0] != 0 or only_slopes:
                return set_to_zero(context, slopes, step.line)
            set_to_zero(context, slopes, step.line)
        if self.chain.block.mark == "assume":
            context.assume(step)
            return Finding(step.line, "assumed", "a comment says so")
        if found := self._introduction(place, side, step):
            return found
        found = judge(context, step)
        if (
            step.derivative is None
            and slope_in(step.sides[0]) is not None
            and found.status == "proved"
        ):
            found = wrong_sign(context, step) or found
        if found.status == "refuted" and self.trusted is not None:
            again = judge(context, self._step(self.trusted, place))
            if again.status != "refuted":
                self._remember_slip()
                self.trusted = self.wrong = None
                return again
        return self._settle(place, step, found)

    def _introduction(self, place: int, side: Side, step: Step) -> Finding | None:
        """Deal with a step that defines a name, states a model or updates a value."""
        context, (left, right) = self.context, step.sides
        forward = as_definition(left, right, step.line) if place == self.start + 1 else None
        if forward:
            is_update = left in sp.Add.make_args(right) or side.relation == ":="
            if is_update and left != right and stem_of(forward.head) in stems(right):
                return Finding(step.line, "undecided", "it is an update rule")
            if found := model(context, forward):
                return found
            if is_new(context, forward):
                return define(context, forward)
        backward = as_definition(right, left, step.line)
        return define(context, backward) if backward and is_new(context, backward) else None

    def _settle(self, place: int, step: Step, found: Finding) -> Finding:
        """Record what later steps need to know of this one, and return the last word on it."""
        context = self.context
        if found.status in ("proved", "assumed"):
            self.wrong = place if self.wrong is not None and step.sides[1] != 0 else self.wrong
            return found
        definition = as_definition(*step.sides, step.line) if place == self.start + 1 else None
        if (
            definition
            and self.chain.sides[place].relation == ":="
            and context.definitions.find(definition.head)
        ):
            return define(context, definition)
        if definition and (restated := restate(context, step, definition, found)) is not found:
            return restated
        self.trusted = place - 1 if self.trusted is None else self.trusted
        if found.status == "refuted":
            self.wrong, self.slip_line = place, step.line
            return found
        if place > self.start + 1:
            self._complete_definition(place)
        context.note_condition(step)
        is_estimate = definition and context.roles.parameter(stem_of(definition.head))
        if is_estimate and not context.at_minimum and step.sides[1].has(sp.Sum):
            return replace(found, status="definition", detail="an estimate, stated and not derived")
        return found

    def _remember_slip(self) -> None:
        """Let later lines build on what this chain wrongly arrived at."""
        if self.wrong is None:
            return
        context, wrong = self.context, self.values[self.wrong]
        head = next(value for value in self._run() if not isinstance(value, LatexError))
        context.note_slip((head, wrong), self.slip_line)
        if slope_in(head) is not None:
            context.note_slip((wrong, sp.S.Zero), self.slip_line)
        rival = as_definition(head, wrong, self.slip_line)
        if rival and context.definitions.find(rival.head):
            context.rivals.append(rival)


def _differ_in_variable(step: Step) -> bool:
    left, right = (
        slope.variables if (slope := slope_in(side)) is not None else () for side in step.sides
    )
    return left != right
