"""Split a display into chains of sides joined by relations: ``a = b = c``."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from lark import Token

from lsq_helpers.latex.documents import Block
from lsq_helpers.latex.errors import MAX_LENGTH, LatexError, Malformed, Unsupported
from lsq_helpers.latex.syntax import Node, parse, trimmed
from lsq_helpers.latex.tokens import CLOSERS, ENDS_A_VALUE, OPENERS, tokenize

_SEPARATORS = {"ALIGN", "GAP", "COMMA", "THEN", "TEXT"}
_WANTS_MORE = {"RELATION", "SIGN", "TIMES", "OVER"}
_CASE = re.compile(
    r"\b(?:if|for|when|at)\b.*=|^\W*[jk]\s*=\s*\d\s*:|quad\W*[jk]\s*=\s*\d\W*$", re.S
)


@dataclass(frozen=True)
class Side:
    """One side of a relation: its tree, or the reason that it has none."""

    relation: str  # The sign before it, which the first side of a chain lacks.
    line: int
    tree: Node | LatexError
    optimised: bool = False  # It stands after min or max.


@dataclass
class Chain:
    """Sides joined by relations, and the block that they start in."""

    block: Block
    sides: list[Side] = field(default_factory=list)
    one_case: bool = False  # It is qualified, as by "for j = 0".


def chains_of(blocks: Sequence[Block]) -> list[Chain]:
    """Return the chains of `blocks`. A piece that starts with a relation continues one."""
    chains: list[Chain] = []
    current: Chain | None = None
    for block in blocks:
        if fault := _fault(block):
            chains.append(Chain(block, [Side("", block.lines[0], fault)]))
            current = current if block.inline else None
            continue
        for row in _rows(_without_evaluation_bars(tokenize(block.text))):
            one_case = bool(_CASE.search(" ".join(row))) and all(t.type != "DOTS" for t in row)
            for number, (piece, is_aside) in enumerate(_pieces(row)):
                sides = list(_sides(piece, block))
                if number == 0 and sides[0].relation and current and not block.inline:
                    current.sides += sides
                    continue
                chains.append(Chain(block, sides, one_case))
                if not (is_aside or block.inline):
                    current = chains[-1]
    return chains


def _fault(block: Block) -> LatexError | None:
    if block.fault:
        return Malformed(block.fault, 0)
    if len(block.text) > 5 * MAX_LENGTH:
        return Unsupported(f"a display may have {5 * MAX_LENGTH} characters", 0)
    return Unsupported("a comment says to skip it", 0) if block.mark == "skip" else None


def _depths(tokens: Sequence[Token]) -> Iterator[tuple[Token, int]]:
    """Yield each token with the number of brackets that are open after it."""
    depth = 0
    for token in tokens:
        opens = token.type in OPENERS or token.startswith(r"\begin") or token.type == "BEGIN"
        closes = token.type in CLOSERS or token.startswith(r"\end") or token.type == "END"
        depth = max(depth + (token.type != "ROW") * (opens - closes), 0)
        yield token, depth


def _has_relation(tokens: Sequence[Token]) -> bool:
    return any(token.type == "RELATION" and depth == 0 for token, depth in _depths(tokens))


def _without_evaluation_bars(tokens: list[Token]) -> list[Token]:
    r"""Drop each ``|_{\hat\beta}``: at an estimate is where later lines are checked anyway."""
    kept: list[Token] = []
    place = 0
    while place < len(tokens):
        if [token.type for token in tokens[place : place + 3]] == ["BAR", "DOWN", "LBRACE"]:
            after = tokens[place + 2 :]
            size = next((n for n, (_, depth) in enumerate(_depths(after)) if depth == 0), 0)
            if any(token in ("hat", "star", "b") for token in after[:size]):
                place += size + 3
                continue
        kept.append(tokens[place])
        place += 1
    return kept


def _rows(tokens: list[Token]) -> list[list[Token]]:
    """Split at line breaks, except within a matrix or where a formula runs on."""
    rows: list[list[Token]] = [[]]
    inside: list[bool] = []  # For each open environment, whether it is a system of equations.
    for token in tokens:
        is_break = token.type == "ROW"
        if token.type == "BEGIN" or (token.type == "OTHER" and token.startswith(r"\begin")):
            before = trimmed(rows[-1])
            is_break = token.type == "BEGIN" and (not before or before[-1].type in _SEPARATORS)
            inside.append(is_break)
        elif inside and (
            token.type == "END" or (token.type == "OTHER" and token.startswith(r"\end"))
        ):
            is_break = inside.pop()
        if is_break and all(inside):
            rows.append([])
        else:
            rows[-1].append(token)
    joined: list[list[Token]] = []
    for row in filter(trimmed, rows):
        if joined and _runs_on(joined[-1], row):
            last, first = trimmed(joined[-1])[-1], trimmed(row)[0]
            repeated = [first] if last == first else []  # A sign at both ends of the break.
            joined[-1] += [t for t in row if not any(t is other for other in repeated)]
        else:
            joined.append(row)
    return joined


def _runs_on(before: Sequence[Token], after: Sequence[Token]) -> bool:
    """Say whether `after` is more of the same side as the end of `before`."""
    before, after = trimmed(before), trimmed(after)
    if not before or not after:
        return False
    first = after[0]
    if before[-1].type in _WANTS_MORE or first == "+" or first.type in ("TIMES", "OVER"):
        return True
    if first == "-" and not _has_relation(before):
        return True
    unclosed = list(_depths(before))[-1][1] > 0
    product = first.type in ("BIG", "FUNCTION", "FRAC")
    return (first == "-" or unclosed or product) and not _has_relation(after)


def _pieces(row: list[Token]) -> Iterator[tuple[list[Token], bool]]:
    """Yield each statement of a row, and whether it is a remark after the row's first."""
    parts: list[tuple[Token | None, list[Token]]] = [(None, [])]
    for (token, depth), following in zip(_depths(row), [*row[1:], None], strict=True):
        previous = parts[-1][1][-1:]
        is_operand = token.type == "TEXT" and (
            (previous and previous[0].type in _WANTS_MORE) or following in ("=", "+", "&")
        )
        in_number = token == "," and _is_decimal_comma(previous, following)
        if depth == 0 and token.type in _SEPARATORS and not (is_operand or in_number):
            parts.append((token, []))
        else:
            parts[-1][1].append(token)
    pieces: list[tuple[list[Token], bool]] = []
    soft, is_aside = True, False
    for separator, part in parts:
        soft = soft and separator in (None, "&", r"\quad", r"\qquad")
        is_remark = separator is not None and (separator.type == "TEXT" or separator == r"\because")
        is_aside = is_aside or (is_remark and any(_has_relation(piece) for piece, _ in pieces))
        if not trimmed(part):
            continue
        if pieces and soft and (part[0].type == "RELATION" or _runs_on(pieces[-1][0], part)):
            pieces[-1][0].extend(part)
        else:
            pieces.append((part, is_aside))
        soft = True
    statements = [piece for piece in pieces if _has_relation(piece[0])]
    yield from statements or pieces[:1]


def _is_decimal_comma(previous: list[Token], following: Token | None) -> bool:
    if not (previous and following and previous[0].type == following.type == "DIGIT"):
        return False
    return following.start_pos == (previous[0].start_pos or 0) + 2


def _sides(piece: list[Token], block: Block) -> Iterator[Side]:
    groups: list[tuple[str, list[Token]]] = [("", [])]
    for token, depth in _depths(piece):
        if token.type == "RELATION" and depth == 0:
            groups.append((str(token), []))
        else:
            groups[-1][1].append(token)
    for relation, group in groups:
        if tokens := trimmed(group):
            yield _side(relation, tokens, block)
    if not any(trimmed(group) for _, group in groups):
        yield Side("", block.line_at(piece[0].start_pos or 0), Unsupported("it has no formula", 0))


def _side(relation: str, tokens: list[Token], block: Block) -> Side:
    line = block.line_at(tokens[0].start_pos or 0)
    optimised = tokens[0].type == "OPTIMUM" and len(tokens) > 1
    ending = "".join(tokens[-6:])
    try:
        label = re.search(r"\([\d.]+\)$", ending)
        if label and label[0] != "(1)" and len(tokens) > len(label[0]):
            if tokens[-len(label[0]) - 1].type in ENDS_A_VALUE:
                raise Unsupported(f"{label[0]} may be a factor or the number of the equation", 0)
        return Side(relation, line, parse(tokens[optimised:]), optimised)
    except Malformed as error:
        return Side(relation, block.line_at(error.position), error)
    except Unsupported as error:
        return Side(relation, line, error)
