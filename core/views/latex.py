"""The tables of a page as LaTeX with booktabs. They are read from the page's own HTML, so the two cannot disagree."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cache
from html.parser import HTMLParser
from textwrap import wrap

from markupsafe import Markup
from pylatexenc.latexencode import RULE_DICT, UnicodeToLatexConversionRule, UnicodeToLatexEncoder
from pylatexenc.latexencode import get_builtin_uni2latex_dict as library_rules

PACKAGES = "\\usepackage[T1]{fontenc}\n\\usepackage{booktabs,graphicx}"
# The library knows other characters too, but as macros of further packages. We write those as code points.
_TYPESET = re.compile("[ -\u017fΑ-Ωα-ω–—‘’“”†‡•…€←→−≈≠≤≥]")
_NOT_IN_T1 = "ĦħĸĿŀŉŦŧſ"
# After \\ or a rule, a bare [ or * would be read as an argument.
_OURS = {"[": "{[}", "]": "{]}", "*": "{*}", '"': r"\textquotedbl{}", "`": r"\textasciigrave{}"}
_SIGNS = {"−": "$-$", "×": r"$\times$", "·": r"$\cdot$", "✓": r"$\surd$", "✗": r"$\times$", "❄": r"$\ast$"}
_LINE = 32  # characters in a line of a cell
_WIDEST, _MOST_LINES = 190, 42  # characters and lines of a table that is still legible on one page


@cache
def _encoder() -> UnicodeToLatexEncoder:
    rules = {code: tex for code, tex in library_rules().items() if _TYPESET.match(chr(code))}
    rules = {code: tex for code, tex in rules.items() if chr(code) not in _NOT_IN_T1}
    rules |= {ord(sign): tex for sign, tex in (_OURS | _SIGNS).items()}
    return UnicodeToLatexEncoder(
        conversion_rules=[UnicodeToLatexConversionRule(RULE_DICT, rules)],
        unknown_char_policy=lambda char: f"{{[}}U+{ord(char):04X}{{]}}",
        unknown_char_warning=False,
    )


def escaped(text: str) -> str:
    """One line that pdflatex prints as it is written."""
    seen = "".join(char for char in " ".join(text.split()) if unicodedata.category(char) not in ("Cc", "Cf"))
    return re.sub(r"([-,'])(?=\1)", r"\1{}", str(_encoder().unicode_to_latex(seen)))  # no ligatures


class _Cell:
    def __init__(self) -> None:
        self.lines = [""]
        self.notes: list[str] = []


class _Reader(HTMLParser):
    """Each block of a cell is a line. Notes in cells, and all words outside the tables, are notes."""

    def __init__(self, html: str) -> None:
        super().__init__()
        self.tables: list[list[list[_Cell]]] = []
        self.notes = [""]
        self._open: list[tuple[str, list[str] | None]] = [("", self.notes)]  # each tag, and where its words go
        self.feed(html)
        self.close()

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        given, into = dict(attrs), self._open[-1][1]
        classes, inside = (given.get("class") or "").split(), [name for name, _ in self._open]
        if tag == "table":
            self.tables.append([])
        elif tag == "tr":
            self.tables[-1].append([])
        elif tag in ("th", "td"):
            self.tables[-1][-1].append(cell := _Cell())
            into = cell.lines
        elif tag == "summary" or given.get("aria-hidden") or ("sl-quiet" in classes and "th" in inside):
            into = None  # a fold's title, a decoration, or the gloss on a row's name
        elif "sl-note" in classes and "td" in inside:
            into = self.tables[-1][-1][-1].notes
        if into is not None and (tag in ("div", "br") or "sl-rerun" in classes):
            into.append("")
        if tag != "br":
            self._open.append((tag, into))

    def handle_endtag(self, tag: str) -> None:
        if (into := self._open.pop()[1]) is not None and tag == "div":
            into.append("")

    def handle_data(self, data: str) -> None:
        if (into := self._open[-1][1]) is not None:
            into[-1] += data


def _lines(cell: _Cell, notes: list[str]) -> list[str]:
    lines = [escaped(part) for line in cell.lines for part in wrap(line, _LINE, break_on_hyphens=False)] or [""]
    for note in filter(None, cell.notes):
        notes += [note] * (note not in notes)
        lines[0] += f"\\textsuperscript{{({notes.index(note) + 1})}}"
    return lines


def _row(cells: Sequence[list[str]]) -> str:
    def stacked(lines: list[str]) -> str:
        return lines[0] if len(lines) == 1 else r"\begin{tabular}[t]{@{}l@{}}" + r"\\ ".join(lines) + r"\end{tabular}"

    return " & ".join(map(stacked, cells)) + r" \\"


def _column_groups(rows: list[list[_Cell]]) -> Iterator[list[int]]:
    """The first column is in each."""
    widths = [
        3 + min(_LINE, max(len(line) for cell in column for line in cell.lines)) for column in zip(*rows, strict=True)
    ]
    group = [0]
    for i in range(1, len(widths)):
        if sum(widths[one] for one in [*group, i]) > _WIDEST:
            yield group
            group = [0]
        group.append(i)
    yield group


def _pages(rows: list[list[_Cell]]) -> Iterator[list[list[_Cell]]]:
    """A table that is too wide or too long goes on in another, under the same headings."""
    for group in _column_groups(rows):
        head, *body = ([row[i] for i in group] for row in rows)
        page, height = [head], 0.0
        for row in body:
            lines = max(len(_lines(cell, [])) for cell in row) + 0.4
            if height and height + lines > _MOST_LINES:
                yield page
                page, height = [head], 0
            page.append(row)
            height += lines
        yield page


def _float(caption: str, rows: list[list[_Cell]], below: Sequence[str]) -> str:
    notes: list[str] = []
    head, *body = (_row([_lines(cell, notes) for cell in row]) for row in rows)
    said = [*(f"({number}) {note}" for number, note in enumerate(notes, 1)), *below]
    lines = [
        r"\begin{table}[htbp]",
        r"\centering\footnotesize",
        f"\\caption{{{escaped(caption)}}}\\smallskip",
        r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
        f"\\begin{{tabular}}{{@{{}}{'l' * len(rows[0])}@{{}}}}",
        r"\toprule",
        head,
        r"\midrule",
        "\n\\addlinespace\n".join(body),
        r"\bottomrule",
        r"\end{tabular}}",
        *([r"\par\smallskip\raggedright\scriptsize", *(f"{escaped(one)}\\par" for one in said)] if said else ()),
        r"\end{table}",
    ]
    return "\n".join(lines) + "\n"


def tables(caption: str, html: Markup, without: Collection[str] = ()) -> list[str]:
    """A float for each table in the HTML, or for each part of a large one. `without` names columns to leave out."""
    read, pages = _Reader(html), list[list[list[_Cell]]]()
    for rows in read.tables:
        kept = [i for i, cell in enumerate(rows[0]) if "".join(cell.lines) not in without]
        pages += _pages([[row[i] for i in kept] for row in rows])
    below = [note for note in read.notes if note.strip()]
    return [
        _float(caption + " (continued)" * bool(i), page, below if page is pages[-1] else ())
        for i, page in enumerate(pages)
    ]


def snippet(caption: str, html: Markup, without: Collection[str] = ()) -> str:
    """To paste into a paper."""
    return "\n".join([f"% Needs {' '.join(PACKAGES.splitlines())}", *tables(caption, html, without)])


def article(title: str, methods: str, floats: Iterable[str]) -> Iterator[str]:
    yield f"\\documentclass{{article}}\n{PACKAGES}\n\\usepackage[margin=2cm]{{geometry}}\n\\begin{{document}}\n"
    yield f"\\section*{{{escaped(title)}}}\n\\begin{{sloppypar}}\n{escaped(methods)}\n\\end{{sloppypar}}\n"
    for number, one in enumerate(floats, 1):
        yield f"\n{one}" + "\\clearpage\n" * (number % 12 == 0)  # LaTeX can hold back only so many floats
    yield "\\end{document}\n"
