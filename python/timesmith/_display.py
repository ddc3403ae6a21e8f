"""Shows a result as text, and as HTML for Jupyter."""

from collections.abc import Sequence
from html import escape

from ._annotations import Annotation, Link, Timex, format_value

_COLOURS = {"DATE": "#bfdbfe", "TIME": "#bbf7d0", "DURATION": "#fde68a", "SET": "#e9d5ff"}


def format_span(span: Timex | Annotation) -> str:
    return f"{span.text!r} {span.type} {format_value(span.value)}"


def format_link(link: Link) -> str:
    arguments = ", ".join(f"{role}={span.text!r}" for role, span in link.arguments.items())
    return f"{link.type}({arguments})"


def format_html(text: str, spans: Sequence[Timex | Annotation], links: Sequence[Link]) -> str:
    """Marks `spans`, which are in text order. Links and overlapping spans are listed below."""
    parts, list_items, offset = [], [], 0
    for span in spans:
        if span.begin < offset:
            list_items.append(_format_mark(span))
        else:
            parts += [escape(text[offset : span.begin]), _format_mark(span)]
            offset = span.end
    parts.append(escape(text[offset:]))
    list_items += [escape(format_link(link)) for link in links]
    if list_items:
        parts += ["<ul>", *(f"<li>{item}</li>" for item in list_items), "</ul>"]
    # The classes keep Jupyter from reading the text between two dollar signs as a formula.
    return (
        '<div class="tex2jax_ignore mathjax_ignore" dir="auto" '
        f'style="white-space:pre-wrap;line-height:2">{"".join(parts)}</div>'
    )


def _format_mark(span: Timex | Annotation) -> str:
    colour = _COLOURS.get(span.type, "#e5e7eb")
    value = escape(format_value(span.value))
    return (
        f'<mark title="{escape(span.type)}, by {escape(span.rule)}" '
        f'style="background:{colour};color:#111;padding:.15em .3em;border-radius:.3em">'
        f'{escape(span.text)} <small dir="ltr"><b>{value}</b></small></mark>'
    )
