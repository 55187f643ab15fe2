"""Tables as LaTeX, compiled by pdflatex."""

import subprocess

import pytest

from core import grade
from core.cli.main import main
from core.engine.recordings import read_recording, shipped_files
from core.grading.grade import graded
from core.records import Run
from core.views import latex
from core.views.html import div, note, quiet, table
from tests.support import needs

AWKWARD = ["a_b%c&d#e$f{g}h~i^j\\k[l<m", "[1cm] first", "*star", "Éloïse ßøł", "通义千问", "🦙 llama", "−1 × 2 · 3 – 4"]


@pytest.fixture
def compiled(tmp_path):
    program = needs.program("pdflatex", mend="install texlive-latex-base and texlive-latex-recommended")

    def run(source):
        (tmp_path / "paper.tex").write_text(source, "ascii")
        command = [program, "-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape", "-draftmode", "paper.tex"]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, check=False)
        log = (tmp_path / "paper.log").read_text("latin-1")
        assert done.returncode == 0, log[-1500:]
        assert not [words for words in ("Missing character", "Float too large", "invalid in math") if words in log]

    return run


def paper(body):
    return f"\\documentclass{{article}}{latex.PACKAGES}\\begin{{document}}\n{body}\n\\end{{document}}"


@pytest.mark.parametrize(
    ("text", "tex"),
    [
        ("a_b 5% & #1", r"a\_b 5\% \& \#1"),
        (r"\input{x}", r"{\textbackslash}input\{x\}"),
        ("[a]*", "{[}a{]}{*}"),
        ("--name\n\nx\u200b", "-{}-name x"),
        ("−×·", r"$-$$\times$$\cdot$"),
        ("e\u0301", r"\'e"),
        ("千🦙", "{[}U+5343{]}{[}U+1F999{]}"),
    ],
)
def test_text_stays_text(text, tex):
    assert latex.escaped(text) == tex


def test_every_character_compiles(compiled):
    codes = [*range(0x500), *range(0x1E00, 0x2800)]
    compiled(paper("\n\n".join(latex.escaped(f"a{chr(code)}b") for code in codes)))


def test_awkward_words_compile_in_every_place(compiled):
    rows = [[name, *(div("", name, quiet(name), note(name)) for _ in AWKWARD)] for name in AWKWARD]
    compiled(paper(latex.snippet(" ".join(AWKWARD), table(["[x]", *AWKWARD], rows) + quiet(AWKWARD[1]))))


def test_a_table_keeps_its_figures_and_cautions():
    rows = [[div("", "Wrong", quiet("a gloss")), div("", "50%", quiet("1/2"), note("Too few.")), "See 1"]]
    [tex] = latex.tables("Rates", table(["", "m", "Failures"], rows) + quiet("A key."), without=["Failures"])
    stacked = r"\begin{tabular}[t]{@{}l@{}}50\%\textsuperscript{(1)}\\ 1/2\end{tabular}"
    assert f"\\toprule\n & m \\\\\n\\midrule\nWrong & {stacked} \\\\\n\\bottomrule" in tex
    assert "(1) Too few.\\par\nA key.\\par" in tex


def test_a_large_table_goes_on_in_others_and_loses_no_cell(compiled):
    rows = [[f"row {r}", *(f"cell {r}.{c}." for c in range(30))] for r in range(200)]
    floats = latex.tables("Large", table(["", *(f"model {c}" for c in range(30))], rows))
    source = "".join(latex.article("Title", "Methods.", floats))
    assert all(source.count(cell) == 1 for row in rows for cell in row[1:])
    compiled(source)


def test_a_run_of_awkward_models_exports(compiled, store, tmp_path):
    store.open_run(Run(name="r_1 & 千", origin="imported"))
    asked = [grade(f"Is {n} a prime number?", reply) for n, reply in ((1009, "No, 13 divides it."), (1013, "Yes."))]
    more = {"run": "r_1 & 千", "recipe": "paper"}
    store.add(graded(t, id=f"t{i}-{t.key}", model=m, **more) for i, m in enumerate(AWKWARD) for t in asked)
    file = tmp_path / "out.tex"
    assert main(["export", "r_1 & 千", str(file)]) == 0
    source = file.read_text()
    assert all(latex.escaped(words) in source for words in (*AWKWARD, "50.0%", "1/2 · 9 to 91", "GPT-4 (Zhang et al.)"))
    compiled(source)


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("recorded-granite-cures", "Right ones broken"),
        ("recorded-granite-rules", "logistic regression"),
        ("recorded-smollm2-sweep", "Snowballed, of the wrong"),
        (next(name for name in shipped_files() if "curve" in name), "The text that it adds"),
        ("recorded-grid-ea5543c5", "Other samples"),
    ],
)
def test_each_kind_of_run_exports(compiled, store, tmp_path, name, words):
    run, trials = read_recording(shipped_files()[name])
    store.open_run(run.model_copy(update={"name": "r"}))
    store.add(trial.model_copy(update={"run": "r", "id": f"copy-{trial.id}"}) for trial in trials)
    file = tmp_path / "out.tex"
    assert main(["export", "r", str(file)]) == 0
    assert words in file.read_text()
    compiled(file.read_text())
