"""Judge one step of a derivation in the light of all that came before it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import sympy as sp

from lsq_helpers.algebra import check
from lsq_helpers.algebra.verdict import Verdict
from lsq_helpers.latex.cues import speaks_of_a_case
from lsq_helpers.latex.definitions import Definition, Definitions
from lsq_helpers.latex.doubts import doubts
from lsq_helpers.latex.expressions import leaves, rewrite, stem_of, stems
from lsq_helpers.latex.losses import Loss
from lsq_helpers.latex.roles import Roles
from lsq_helpers.latex.step import Finding, Remark, Sides, Step

_RECENT = 3  # How many losses, slips and rival definitions a step is tried against.


@dataclass
class Judge:
    """What the notes have said so far."""

    definitions: Definitions = field(default_factory=Definitions)
    roles: Roles = field(default_factory=Roles)
    losses: list[Loss] = field(default_factory=list)  # The one most lately used is last.
    at_minimum: bool = False
    assumptions: list[sp.Eq] = field(default_factory=list)  # Marked by a comment.
    remarks: list[Remark] = field(default_factory=list)
    rivals: list[Definition] = field(default_factory=list)  # Other values given to a name.

    def meaning(self, sides: Sides, definitions: Definitions | None = None) -> Sides:
        """Return `sides` with their names unfolded, and each estimate as its parameter."""
        left, right = ((definitions or self.definitions).unfold(side) for side in sides)
        apart = self._compares_with_truth(sides)
        return self.roles.identified(left, apart), self.roles.identified(right, apart)

    def _compares_with_truth(self, sides: Sides) -> bool:
        written = sp.Tuple(*sides)
        if written.has(sp.Derivative):
            return False
        arguments = [arg for leaf in leaves(written) if leaf.is_Function for arg in leaf.args]
        noise = [leaf for leaf in leaves(written) if stem_of(leaf) == "epsilon"]
        seen = [*sides, *arguments, *map(self.definitions.unfold, noise)]
        return self.roles.compares_estimate_with_truth(*(e for e in seen if not e.is_Function))

    def add_loss(self, value: sp.Expr) -> Loss | None:
        """Note `value`, whose names are unfolded, as the latest loss if it is shaped like one."""
        if not self.roles.adopt_loss(value):
            return None
        value = self.roles.identified(value)
        loss = next((known for known in self.losses if known.value == value), Loss(value))
        self._promote(loss)
        return loss

    def _promote(self, loss: Loss) -> None:
        self.losses = [*(other for other in self.losses if other is not loss), loss]

    def note_condition(self, step: Step) -> None:
        """Remember that `step` was not decided, since later lines may rest on it."""
        sides = self.meaning(step.sides)
        if step.derivative is not None or not step.opens_chain:
            return
        self.roles.tied |= {leaf.name for leaf in leaves(*sides) if leaf.is_Symbol}
        if leaves(*sides) and not self.roles.unexplained(*sides):
            self.remarks.append(Remark(sides, step.line, is_slip=False))

    def assume(self, step: Step) -> Finding:
        """Take `step` as true from here on, as a comment asks."""
        found = leaves(*self.meaning(step.sides))
        self.roles.add_parameters(
            {leaf.name for leaf in found if leaf.is_Symbol} - self.roles.constants
        )
        self.assumptions.append(sp.Eq(*self.meaning(step.sides), evaluate=False))
        return Finding(step.line, "assumed", "a comment says so")

    def with_sign_checked(self, step: Step, found: Finding) -> Finding:
        """In ``0 = dS/da = ...`` a factor may be dropped, but the wrong sign is still a slip."""
        derivative, written = self.meaning(step.sides)
        verdict = check(derivative, written)
        if verdict.status == "refuted" and check(derivative, -written):
            return Finding(step.line, "refuted", str(verdict.counterexample))
        return found

    def _are_determined(self, sides: Sides) -> bool:
        """Say whether the assumptions so far settle the parameters in `sides`."""
        settled = stems(*self.assumptions)
        if self.at_minimum:
            settled |= stems(*(loss.value for loss in self._losses_for(sides)[:1]))
        return self.roles.parameters_in(*sides) <= settled

    def proves(self, sides: Sides, given: Sequence[sp.Eq] = ()) -> Verdict:
        """Check unfolded `sides` under the marked assumptions and `given`."""
        return check(*sides, [*self.assumptions, *given])

    def judge(self, step: Step) -> Finding:
        """Return the verdict on `step`."""
        sides = self.meaning(step.sides)
        for derivative in sp.Tuple(*sides).atoms(sp.Derivative):
            hidden = self.roles.unexplained(derivative.expr) or leaves(derivative.expr) & {
                derivative.expr
            }
            if unknown := [leaf for leaf in hidden if leaf not in derivative.variables]:
                return Finding(
                    step.line, "undecided", f"the notes do not define {stem_of(unknown[0])}"
                )
        verdict = self.proves(sides)
        if verdict:
            return Finding(step.line, "proved")
        if step.derivative is None and self.roles.parameters_in(*sides):
            found, verdict = self._at_a_minimum(step, sides, verdict)
            if found:
                return found
        doubt = next(doubts(step, sides, self.roles, self._are_determined(sides)), "")
        if doubt or verdict.status == "undecided":
            return Finding(step.line, "undecided", doubt or verdict.reason)
        excuse = next(self._excuses(step, sides), None)
        return excuse or Finding(step.line, "refuted", str(verdict.counterexample))

    def _losses_for(self, sides: Sides) -> list[Loss]:
        """Return the losses that `sides` may be about, the likeliest first."""
        needed = self.roles.parameters_in(*sides) | (stems(*sides) & self.roles.constants)
        ranked = sorted(
            reversed(self.losses),
            key=lambda loss: (len(needed - stems(loss.value)), not loss.stated),
        )
        return ranked[:_RECENT]

    def _at_a_minimum(
        self, step: Step, sides: Sides, plain: Verdict
    ) -> tuple[Finding | None, Verdict]:
        """Try `step` where a loss is least. Failing that, return the verdict that counts."""
        verdicts = []
        for loss in self._losses_for(sides):
            equations = loss.equations(self.roles, sides)
            verdicts.append(self.proves(sides, list(equations.values())))
            if verdicts[-1].status == "refuted":
                continue
            for stem in sorted(equations.keys() - loss.stated):
                if self.proves(sides, [equations[stem]]):
                    self.set_to_zero(loss, {stem})
                    return Finding(step.line, "assumed", f"the derivative by {stem} is zero"), plain
            if verdicts[-1]:
                self.set_to_zero(loss, set(equations))
                return Finding(step.line, "proved", "where the derivatives are zero"), plain
        for slip in self.remarks[-2 * _RECENT :] if self.losses and not self.at_minimum else []:
            if slip.is_slip and slip.sides[1] == 0 and self.proves(sides, [slip.equation]):
                self.at_minimum = True
                return Finding(
                    step.line, "assumed", f"the derivative on line {slip.line} is zero"
                ), plain
        return None, verdicts[0] if verdicts and self.at_minimum else plain

    def set_to_zero(self, loss: Loss, parameters: set[str]) -> None:
        """Note that the derivatives of `loss` by `parameters` are zero from here on."""
        loss.stated |= parameters
        self.at_minimum = True
        self._promote(loss)

    def _excuses(self, step: Step, sides: Sides) -> Iterator[Finding]:
        """Yield the ways in which a step that has a counterexample is not itself at fault."""
        losses = self._losses_for(sides)[:1] if self.roles.parameters_in(*sides) else []
        by_parameter = losses[0].equations(self.roles, sides) if losses and self.at_minimum else {}
        if step.derivative is not None:
            # Its own equation would make any multiple of a derivative right, as 0 = 0.
            own = self.roles.parameters_in(
                *(d.variables[0] for d in step.derivative.atoms(sp.Derivative))
            )
            stated = losses[0].stated - own if losses else set()
            by_parameter = {stem: eq for stem, eq in by_parameter.items() if stem in stated}
            if by_parameter and self.proves(sides, list(by_parameter.values())):
                yield Finding(step.line, "proved", "where the other derivatives are zero")
        equations = list(by_parameter.values())
        yield from self._from_rivals(step, sides, equations)
        related = [r for r in self.remarks if stems(*r.sides) & stems(*sides) or not r.is_slip]
        slips = [remark for remark in related if remark.is_slip][-_RECENT:]
        for slip in reversed(slips):
            if self._follows(step, sides, slip, slips, equations):
                yield Finding(step.line, "proved", f"it follows from the slip on line {slip.line}")
        conditions = [r for r in related if not r.is_slip and r.bears_on(step)][-2 * _RECENT :]
        for condition in reversed(conditions):
            if self._holds_with(sides, [condition.equation], equations):
                yield Finding(
                    step.line, "undecided", f"it holds if line {condition.line} is assumed"
                )
        if len(conditions) > 1 and self._holds_with(
            sides, [c.equation for c in conditions[-2:]], equations
        ):
            yield Finding(step.line, "undecided", "it holds if the undecided lines are assumed")
        if any(
            self._holds_with(sides, case, equations) for case in _special_cases(step, sides, losses)
        ):
            yield Finding(
                step.line, "undecided", "it holds in a special case that the text may mean"
            )
        if sp.Tuple(*sides).has(sp.Abs) and self.proves(_with_positive_scalars(sides), equations):
            yield Finding(step.line, "undecided", "it holds if its letters are positive")

    def _from_rivals(self, step: Step, sides: Sides, equations: list[sp.Eq]) -> Iterator[Finding]:
        for rival in reversed(self.rivals[-_RECENT:]):
            other = self.meaning(step.sides, self.definitions.including(rival))
            if other != sides and self.proves(other, equations):
                detail = f"with {stem_of(rival.head)} as on line {rival.line}"
                yield Finding(step.line, "proved", detail)

    def _holds_with(self, sides: Sides, extra: list[sp.Eq], equations: list[sp.Eq]) -> bool:
        """Say whether `sides` agree given `extra`, which may replace one of `equations`."""
        if not self.roles.parameters_in(*extra) or not equations:
            return bool(self.proves(sides, [*extra, *equations]))
        others = ([*equations[:k], *equations[k + 1 :]] for k in range(len(equations)))
        return any(self.proves(sides, [*extra, *rest]) for rest in others)

    def _follows(
        self, step: Step, sides: Sides, slip: Remark, slips: list[Remark], equations: list[sp.Eq]
    ) -> bool:
        """Say whether `step` is right given `slip`, and is no new slip of the same kind."""
        right, wrong = slip.sides
        if right.has(sp.Derivative) != (step.derivative is not None):
            return False
        if step.derivative is not None:
            return sides[0] == right and bool(self.proves((wrong, sides[1])))
        mended = sides[0].xreplace({wrong: right}), sides[1].xreplace({wrong: right})
        if leaves(wrong) and mended != sides and self.proves(mended, equations):
            return True
        if not self.roles.parameters_in(*slip.sides) or not equations:
            # A false identity implies much, such as a mean of 0. Ask that each imply the other.
            claim = sp.Eq(*sides, evaluate=False)
            return bool(self.proves(sides, [slip.equation]) and self.proves(slip.sides, [claim]))
        both = [s.equation for s in slips if not s.sides[0].has(sp.Derivative)][-2:]
        return self._holds_with(sides, [slip.equation], equations) or (
            slip is slips[-1]
            and len(both) == len(equations) == 2
            and bool(self.proves(sides, both))
        )


def _special_cases(step: Step, sides: Sides, losses: list[Loss]) -> Iterator[list[sp.Eq]]:
    """Yield the cases that prose often takes in words: centred data, or a parameter left out."""
    if not speaks_of_a_case(step.prose):
        return
    whole = sp.Tuple(*sides, *(loss.value for loss in losses))
    totals = {
        sp.Sum(entry, limits)
        for loop in whole.atoms(sp.Sum)
        for limits in loop.limits
        for entry in loop.atoms(sp.Indexed)
        if entry.indices == (limits[0],)
    }
    centred = [sp.Eq(total, 0, evaluate=False) for total in sorted(totals, key=str)]
    yield from ([equation] for equation in centred)
    yield centred
    for leaf in sorted(leaves(whole), key=str):
        if leaf.is_Symbol and not leaf.is_positive:
            yield [sp.Eq(leaf, 0, evaluate=False)]


def _with_positive_scalars(sides: Sides) -> Sides:
    left, right = (
        rewrite(
            side,
            lambda s: sp.Symbol(s.name, positive=True) if s in leaves(s) and s.is_Symbol else s,
        )
        for side in sides
    )
    return left, right
