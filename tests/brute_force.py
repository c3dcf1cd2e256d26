"""A second opinion on the checker: write every sum out in full and let SymPy do the arithmetic."""

import sympy as sp


def written_out(expr, numbers):
    """Expand sums, products and derivatives, with `numbers` for the sizes and indices."""
    if isinstance(expr, sp.Sum | sp.Product):
        *inner, (index, low, high) = expr.limits
        body = expr.func(expr.function, *inner) if inner else expr.function
        steps = sp.Range(written_out(low, numbers), written_out(high, numbers) + 1)
        terms = [written_out(body, numbers | {index: step}) for step in steps]
        return sp.Add(*terms) if isinstance(expr, sp.Sum) else sp.Mul(*terms)
    if isinstance(expr, sp.Derivative):
        variables = [written_out(variable, numbers) for variable in expr.variables]
        return written_out(expr.expr, numbers).diff(*variables)
    if isinstance(expr, sp.Indexed):
        return expr.base[tuple(written_out(index, numbers) for index in expr.indices)]
    if not expr.args:
        return sp.sympify(numbers.get(expr, expr))
    return expr.func(*(written_out(arg, numbers) for arg in expr.args))


def value_at(expr, sizes, values):
    subscripts = {s: value for s, value in values.items() if s.is_Symbol and s.is_integer}
    plain = written_out(sp.sympify(expr), sizes | subscripts).xreplace(values)
    return float(plain)
