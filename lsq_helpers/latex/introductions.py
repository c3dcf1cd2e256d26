"""Equations that give a name its meaning: definitions, models and redefinitions."""

from dataclasses import replace

import sympy as sp
from sympy.concrete.expr_with_limits import ExprWithLimits

from lsq_helpers.latex.context import Context
from lsq_helpers.latex.cues import starts_afresh
from lsq_helpers.latex.definitions import Definition, as_definition
from lsq_helpers.latex.expressions import Leaf, leaves, stem_of, stems
from lsq_helpers.latex.roles import NOISE
from lsq_helpers.latex.step import Finding, Step


def is_new(context: Context, definition: Definition) -> bool:
    """Say whether `definition` gives a value to a name that has had no meaning."""
    stem, roles = stem_of(definition.head), context.roles
    if roles.parameter(stem) or stem in roles.data | roles.constants:
        return False
    if stem in stems(context.definitions.unfold(definition.value, hidden=(stem,))):
        return False
    return context.definitions.unfold(definition.head) == definition.head


def define(context: Context, definition: Definition) -> Finding:
    """Put `definition` in force, and note any loss that it makes or completes."""
    definitions, stem = context.definitions, stem_of(definition.head)
    if any(total.function == 0 for total in definitions.unfold(definition.value).atoms(sp.Sum)):
        # A sum of squared misses is 0 only if a model of the data was taken for a definition.
        for leaf in leaves(definition.value):
            if leaf.is_Indexed and len(stem_of(leaf)) == 1 and not NOISE.fullmatch(stem_of(leaf)):
                definitions.forget(leaf)
    definitions.add(definition)
    for other in list(definitions.table.values()):
        if not other.head.is_Indexed and (other is definition or stem in stems(other.value)):
            context.add_loss(definitions.unfold(other.head))
    return Finding(definition.line, "definition", stem)


def model(context: Context, definition: Definition) -> Finding | None:
    """Take ``y = a + bx + e`` to define the noise e. The data y are never replaced."""
    head, value, line = definition.head, definition.value, definition.line
    terms = [term for term in sp.Add.make_args(value) if isinstance(term, Leaf)]
    noise = [term for term in terms if NOISE.fullmatch(stem_of(term)) and term != value]
    is_data = stem_of(head) in context.roles.data
    is_response = head.is_Indexed and len(stem_of(head)) == 1 and is_new(context, definition)
    if stem_of(head) in stems(value) or not (is_data or (noise and is_response)):
        return None
    if context.holds(context.meaning((head, value))):
        return Finding(line, "proved")
    if noise and (solved := as_definition(noise[0], head - (value - noise[0]), line)):
        if earlier := context.definitions.find(solved.head):
            context.rivals.append(earlier)
        define(context, solved)
        return Finding(line, "definition", f"a model, with {stem_of(solved.head)} as its noise")
    if any(leaf.is_Symbol for leaf in leaves(context.definitions.unfold(value))):
        return Finding(line, "definition", "a model")
    return None


def restate(context: Context, step: Step, definition: Definition, found: Finding) -> Finding:
    """Decide whether `definition`, of an old name and not proved, gives it a new meaning."""
    earlier = context.definitions.find(definition.head)
    old, new = context.meaning(step.sides)
    roles = context.roles
    if earlier is None or stem_of(definition.head) in stems(definition.value):
        return found
    if roles.unexplained(old) and not roles.unexplained(new):
        return define(context, definition)
    if roles.unexplained(new) and not roles.unexplained(old):
        context.rivals.append(definition)
        return found
    if not leaves(new) or (
        roles.parameters_in(old) and not roles.parameters_in(new) and not new.has(sp.Sum)
    ):
        return found
    adds_names = bool(stems(new) - stems(old) - roles.data)
    if not (adds_names or _may_redefine(context, step, old, new)):
        context.rivals.append(definition)
        return found
    context.rivals.append(earlier)
    result = define(context, definition)
    if adds_names:
        return result
    reason = f"it differs from line {earlier.line}, so it is taken as a new definition"
    return replace(result, status="undecided", detail=reason)


def _may_redefine(context: Context, step: Step, old: sp.Expr, new: sp.Expr) -> bool:
    sums = new.atoms(ExprWithLimits)
    is_worked_out = any(not context.roles.parameters_in(total) for total in sums)
    if is_worked_out and context.roles.parameters_in(old):
        return False
    if stems(old) != stems(new) or old.has(sp.Abs) != new.has(sp.Abs):
        return True
    if starts_afresh(step.prose) and len(step.sides[1].atoms(ExprWithLimits)) < 2 and len(sums) < 4:
        return not step.sides[1].is_Add or not sums
    # Writers rescale a loss or a variance freely: by 1/2, by 1/n, by 1/(n - 1).
    scale = (
        new.as_independent(*sums, as_Add=False)[0]
        / old.as_independent(*old.atoms(ExprWithLimits), as_Add=False)[0]
    )
    is_scale = scale != 1 and not leaves(scale) and not scale.could_extract_minus_sign()
    return is_scale and context.holds((old * scale, new))
