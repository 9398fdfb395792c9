"""Put the sections together and typeset them."""

import re
from pathlib import Path
from typing import Any

import typst

from eigensweep import __version__
from eigensweep.report.markup import Section, paragraphs, string, text

# Beyond Latin, Greek, Cyrillic and mathematics, for which Typst has fonts of its own.
_OTHER_SCRIPTS = re.compile("[\u0500-\u1cff\u2400-\u27bf\u2c00-\U0001d3ff\U0001d800-\U0010ffff]")
PREAMBLE = r"""
#set document(title: "Experiments with graph Laplacians", date: none)
#set page(paper: "a4", margin: (x: 2cm, y: 1.9cm), numbering: "1")
#set text(font: "Libertinus Serif", size: 10pt)
#set par(justify: true, spacing: 0.9em, leading: 0.55em)
#set heading(numbering: "1.1")
#show heading: set block(above: 1.2em, below: 0.7em)
#show heading.where(level: 1): set text(size: 12pt)
#show heading.where(level: 2): set text(size: 10.5pt)
#show figure.caption: it => pad(x: 3%, box(align(left, text(size: 9pt, it))))
#show figure: set block(spacing: 1.3em)
#show figure.where(kind: table): set figure.caption(position: top)

// A picture keeps its own size, unless the page is too small for it.
#let picture(path, caption) = figure(caption: caption, kind: image, context {
  let size = measure(image(path))
  image(path, width: size.width * calc.min(1, 17cm / size.width, 21cm / size.height))
})
#let numbers(header, cells, caption) = {
  show figure: set block(breakable: cells.len() > 20 * header.len())
  figure(caption: caption, text(size: 9pt, table(
    columns: header.len(), align: right, stroke: none, inset: (x: 6pt, y: 2.5pt),
    table.hline(stroke: 0.6pt), table.header(..header), table.hline(stroke: 0.3pt),
    ..cells, table.hline(stroke: 0.6pt),
  )))
}

#align(center, text(size: 16pt, weight: "bold")[Experiments with graph Laplacians])
"""


def _reading(line: str) -> str:
    """The file, and the names that the line puts in backticks, are set as code."""
    file, _, rest = line.partition(": ")
    parts = enumerate(["", file, *f": {rest}.".split("`")])
    return "".join(f"#raw({string(part)});" if odd % 2 else text(part) for odd, part in parts)


def report_pdf(sections: list[Section], readings: list[str], results: Path) -> bytes:
    """`readings` say what was read from the user's files."""

    def shared(parts: list[str]) -> list[str]:
        return list(dict.fromkeys(piece for part in parts for piece in part.split("\n\n")))

    source = paragraphs(
        PREAMBLE,
        f"#align(center)[Computed and written up by eigensweep {__version__}]",
        "= Background",
        *shared([section.background for section in sections]),
        "= Algorithm",
        *shared([section.algorithm for section in sections]),
        "= Data" if readings else "",
        *map(_reading, dict.fromkeys(readings)),
        "= Results",
        *(section.results for section in sections),
        "= Findings",
        *(section.findings for section in sections),
    )
    root: Any = str(results.resolve())
    if not _OTHER_SCRIPTS.search(source):
        return typst.compile(source.encode(), root=root, ignore_system_fonts=True)
    import matplotlib

    # The machine's fonts, and the one that the figures have wherever they are drawn.
    fonts: Any = [str(Path(matplotlib.get_data_path(), "fonts/ttf/DejaVuSans.ttf"))]
    return typst.compile(source.encode(), root=root, font_paths=fonts)
