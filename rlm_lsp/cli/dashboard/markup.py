"""HTML elements, tables and charts. Whatever is not already `Html` is escaped."""

import html
from collections.abc import Iterable, Mapping, Sequence

Series = Mapping[str, Sequence[int]]
"""Values by the series' name. The first series is blue and the second green."""

MOST_AXIS_LABELS = 8


class Html(str):
    """Text that is already markup."""


def element(tag: str, *children: object, **attributes: object) -> Html:
    """An attribute's name may end in an underscore, as `class_` must."""
    written = "".join(f' {name.rstrip("_")}="{html.escape(str(value))}"' for name, value in attributes.items())
    inside = "".join(child if isinstance(child, Html) else html.escape(str(child)) for child in children)
    return Html(f"<{tag}{written}>{inside}</{tag}>")


def table(headings: Sequence[str], rows: Iterable[Sequence[object]], numeric: range) -> Html:
    """The columns in `numeric` are set to the right."""

    def row(tag: str, cells: Sequence[object]) -> Html:
        kinds = ("number" if column in numeric else "text" for column in range(len(cells)))
        return element("tr", *(element(tag, cell, class_=kind) for cell, kind in zip(cells, kinds, strict=True)))

    return element("table", row("th", headings), *(row("td", cells) for cells in rows))


def legend(series: Series) -> Html:
    keys = (element("span", element("i", class_=f"series{at}"), name) for at, name in enumerate(series))
    return element("p", *keys, class_="legend")


def bars(values: Sequence[int], largest: int) -> Html:
    """One horizontal bar, with a part for each series."""
    return element("div", *_parts(values, largest, "width"), class_="bar")


def columns(labels: Sequence[str], series: Series) -> Html:
    """Stacked columns. Each has its figures as a tooltip, which a screen reader gets too."""
    stacks = list(zip(*series.values(), strict=True))
    largest = max(map(stack_size, stacks))
    step = -(-len(labels) // MOST_AXIS_LABELS)
    drawn = []
    for at, (label, stack) in enumerate(zip(labels, stacks, strict=True)):
        figures = ", ".join(f"{value:,} {name}" for name, value in zip(series, stack, strict=True))
        parts = element("div", *_parts(stack, largest, "height"), role="img", title=f"{label}: {figures}")
        drawn.append(element("li", parts, element("span", "" if (len(labels) - 1 - at) % step else label)))
    chart = element("ol", *drawn, class_="columns")
    return element("figure", legend(series), element("p", f"{largest:,}", class_="scale"), chart)


def stack_size(values: Sequence[int]) -> int:
    """A negative value draws nothing."""
    return sum(max(value, 0) for value in values)


def _parts(values: Sequence[int], largest: int, dimension: str) -> list[Html]:
    return [
        element("i", class_=f"series{at}", style=f"{dimension}:{value / largest:.1%}")
        for at, value in enumerate(values)
        if value > 0
    ]
