"""Pieces of Typst markup. Users' text enters only through `text`, so it stays text."""

import json
import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Section:
    """One study's part of the report."""

    background: str
    """Paragraphs that studies of one kind share; each is printed once."""
    algorithm: str
    results: str
    findings: str


def string(value: object) -> str:
    printable = "".join(c if c.isprintable() else " " for c in str(value))
    return json.dumps(printable, ensure_ascii=False)


def text(value: object) -> str:
    return f"#{string(value)};"


def number(value: float, form: str = ".3g") -> str:
    if not math.isfinite(value):
        return "—" if math.isnan(value) else "∞"
    digits, _, exponent = format(value, form).partition("e")
    power = f"×10#super[{int(exponent)}];" if exponent else ""
    return (digits.rstrip(".") + power).replace("-", "−")


def listing(items: Iterable[object]) -> str:
    *most, last = map(str, items)
    return f"{', '.join(most)} and {last}" if most else last


def heading(study: str, subject: str) -> str:
    return f"== {subject} (#raw({string(study)}))"


def lead(study: str, subject: str) -> str:
    """A heading that runs into its paragraph."""
    return f"#strong[{subject} (#raw({string(study)})).]"


def figure(study: str, name: str, caption: str) -> str:
    return f"#picture({string(f'{study}/{name}.pdf')})[{caption}]"


def table(header: Sequence[str], rows: Iterable[Sequence[str]], caption: str) -> str:
    head = ", ".join(f"[{cell}]" for cell in header)
    body = ", ".join(f"[{cell}]" for row in rows for cell in row)
    return f"#numbers(({head},), ({body},))[{caption}]"


def paragraphs(*parts: str) -> str:
    return "\n\n".join(filter(None, parts))
