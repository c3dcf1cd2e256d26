"""Follow the derivations of a document from start to end."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from lsq_helpers.algebra.notation import Named
from lsq_helpers.latex.chain import Value, Walk, refusal, slope_in
from lsq_helpers.latex.context import Context
from lsq_helpers.latex.cues import speaks_of_a_minimum
from lsq_helpers.latex.definitions import Definition, as_definition
from lsq_helpers.latex.documents import Block
from lsq_helpers.latex.errors import LatexError, Malformed, Unsupported
from lsq_helpers.latex.expressions import leaves, stem_of, stems, symbol
from lsq_helpers.latex.introductions import define, is_new, model
from lsq_helpers.latex.judge import judge, set_to_zero
from lsq_helpers.latex.roles import NOISE, is_plain
from lsq_helpers.latex.scope import Scope
from lsq_helpers.latex.statements import Chain, Side, chains_of
from lsq_helpers.latex.step import NEARBY, Finding, Remark, Step
from lsq_helpers.latex.survey import is_index_range, survey, trees_of
from lsq_helpers.latex.translate import Translator, translator


def follow(blocks: Sequence[Block]) -> list[Finding]:
    r"""Return what is found about each step of the displays among `blocks`, in order.

    Examples
    --------
    >>> blocks = [Block(r"S = \sum (y_i - c)^2", (1,)), Block(r"\frac{dS}{dc} = 2nc", (2,))]
    >>> [finding.status for finding in follow(blocks)]
    ['definition', 'refuted']
    """
    chains = chains_of(blocks)
    scope, variables = survey(chains)
    reader = _Reader(scope)
    reader.context.roles.add_parameters(variables)
    with_equations = {id(chain.block) for chain in chains if len(chain.sides) > 1}
    for chain in chains:
        is_remark = chain.block.inline or id(chain.block) in with_equations
        if is_index_range(chain, scope):
            continue
        if len(chain.sides) > 1 or not is_remark or isinstance(chain.sides[0].tree, Malformed):
            reader.read(chain)
    return reader.findings


@dataclass
class _Reader:
    scope: Scope
    context: Context = field(default_factory=Context)
    findings: list[Finding] = field(default_factory=list)
    waiting: dict[int, Step] = field(default_factory=dict)  # By the place of its finding.
    means: set[str] = field(default_factory=set)  # Those that the notes have written out.

    def read(self, chain: Chain) -> None:
        context = self.context
        reader = translator(self.scope, trees_of(chain))
        values = [self._value(reader, side) for side in chain.sides]
        arrays = self.scope.arrays.items()
        context.definitions.arrays = {stem: up for stem, up in arrays if stem in context.roles.data}
        if context.losses and not chain.block.inline and speaks_of_a_minimum(chain.block.prose):
            context.at_minimum = True
        try:
            if chain.block.inline:
                self._overhear(chain, values)
            else:
                self._check(chain, values)
            self._look_back(chain.sides[0].line)
        except LatexError as error:
            if not chain.block.inline:
                self.findings.append(refusal(error, chain.sides[-1].line))

    def _value(self, reader: Translator, side: Side) -> Value:
        if isinstance(side.tree, LatexError):
            return side.tree
        try:
            written = reader.value(side.tree)
            value = written.xreplace({mean: mean.value for mean in written.atoms(Named)})
            barred = stems(*(mean.value for mean in written.atoms(Named)))
            self.context.roles.data |= {
                stem
                for stem in barred
                if len(stem) == 1
                and not NOISE.fullmatch(stem)
                and not self.context.definitions.has(stem)
            }
            if not side.optimised:
                return value
            self.context.at_minimum |= bool(
                self.context.add_loss(self.context.definitions.unfold(value))
            )
            return Unsupported("a minimum or a maximum is not checked", 0)
        except LatexError as error:
            return error

    def _check(self, chain: Chain, values: list[Value]) -> None:
        if len(values) == 1:
            error = (
                values[0]
                if isinstance(values[0], LatexError)
                else Unsupported("it is not an equation", 0)
            )
            self.findings.append(refusal(error, chain.sides[0].line))
        if mean := self._new_mean(chain, values):
            self.findings.append(Finding(chain.sides[1].line, "definition", mean))
            chain, values = Chain(chain.block, chain.sides[1:], chain.one_case), values[1:]
        for finding, step in Walk(self.context, chain, values).findings():
            if step and finding.status == "undecided" and self._is_unclear(step):
                self.waiting[len(self.findings)] = step
            self.findings.append(finding)

    def _new_mean(self, chain: Chain, values: list[Value]) -> str | None:
        """Take in a first equation for a barred letter, such as a weighted mean, and name it."""
        name = next(self.scope.names(trees_of(chain)[:1]), None)
        if len(values) < 2 or any(isinstance(value, LatexError) for value in values[:2]):
            return None
        usual, value = values[:2]
        if name is None or name != self.scope.name(trees_of(chain)[0]) or name.accent != "bar":
            return None
        is_own = name.letter in stems(value) and not any(leaf.is_Symbol for leaf in leaves(value))
        if (
            name.rest
            or name.label
            or name.stem in self.means
            or not is_own
            or chain.sides[1].relation not in ("=", ":=")
        ):
            return None
        self.means.add(name.stem)
        if not self.context.holds((usual, value)):
            head, line = symbol(name.stem), chain.sides[1].line
            self.scope.known.add(head)
            self.context.definitions.add(Definition(head, value, line))
            self.context.rivals.append(Definition(head, usual, line))
        return name.stem

    def _overhear(self, chain: Chain, values: list[Value]) -> None:
        """Take in what an equation in the prose defines or assumes. It is not checked."""
        if len(values) < 2 or any(isinstance(value, LatexError) for value in values):
            return
        context, (left, right), line = self.context, values[:2], chain.sides[0].line
        if chain.sides[1].relation not in ("=", ":=") or self._new_mean(chain, values):
            return
        if (slope := slope_in(left)) is not None and values[-1] == 0:
            set_to_zero(context, [slope], line)
        elif leaves(left) and not leaves(right):
            context.remarks.append(Remark(context.meaning((left, right)), line, is_slip=False))
        elif (definition := as_definition(left, right, line)) and not model(context, definition):
            is_letter = definition.head.is_Symbol and is_plain(stem_of(definition.head))
            if is_new(context, definition) and not is_letter:
                define(context, definition)

    def _is_unclear(self, step: Step) -> bool:
        return bool(self.context.roles.unexplained(*self.context.meaning(step.sides)))

    def _look_back(self, line: int) -> None:
        """Judge again the steps whose names have been defined since."""
        for place, step in list(self.waiting.items()):
            if line - step.line > NEARBY:
                del self.waiting[place]
            elif not self._is_unclear(step):
                del self.waiting[place]
                self.findings[place] = found = judge(self.context, step)
                if found.status == "refuted":
                    self.context.note_slip(step.sides, step.line)
