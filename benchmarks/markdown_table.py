"""Print a Markdown table row by row, as its figures are measured."""


def heading(title: str, *columns: str) -> None:
    """Start a table."""
    print(f"\n### {title}\n")
    row(*columns)
    row(*["---"] * len(columns))


def row(*cells: object) -> None:
    """Add a row."""
    print(f"| {' | '.join(map(str, cells))} |", flush=True)
