import re
from html.parser import HTMLParser

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from core.grading.examples import typed
from core.grading.grade import grade_reply
from core.records import Claim
from core.views.trial.reply import marked_reply

TRIAL = grade_reply(typed("primes", "9677"), "Yes.")
OURS = {"div", "span", "mark", "sup", "details", "summary", "table", "tr", "th", "td"}


class Shown(HTMLParser):
    """What a reply's box shows, formatted and raw."""

    def __init__(self, reply, *spans):
        super().__init__()
        claims = tuple(Claim(kind="factor", about=("13",), span=span, holds=False, proof="") for span in spans)
        self.open, self.runs, self.signs = [], [], []
        self.html = str(marked_reply(TRIAL.model_copy(update={"response": reply, "claims": claims})))
        self.feed(self.html)
        assert self.open == []

    def handle_starttag(self, tag, attributes):
        attributes = dict(attributes)
        assert tag in OURS
        assert attributes.keys() <= {"class", "title", "tabindex", "data-ref", "aria-label", "open"}
        self.open.append((tag, attributes.get("class", "").split()))
        self.signs += [attributes["data-ref"]] if tag == "sup" else []

    def handle_endtag(self, tag):
        assert self.open.pop()[0] == tag

    def handle_data(self, data):
        self.runs.append((data, {name for tag, classes in self.open for name in (tag, *classes)}))

    def text(self, inside="div", *, raw=False):
        hidden = {"summary", "sl-symbol" if raw else "sl-syntax"}
        return "".join(data for data, around in self.runs if inside in around and not hidden & around)


@pytest.mark.parametrize(
    "reply",
    [
        "3*3577 and 13*745",
        "3 * 3577 and 13 * 745, or 3 *3577 and 13* 745",
        "2**10 and 3**4, a*b and c*d, (a)*(b) and (c)*(d)",
        "$5 and $10, or $5-$10, or US$5 and 10$",
        "snake_case_name, __init__ and _private_",
        "![x](http://127.0.0.1:9/a.png) [y](javascript:alert(1)) <img src=x onerror=alert(1)> &amp; </script>",
        "7. seven\n7. again\n3) three",
        "  123\n* 45\n-----\n- 615",
        r"\(\hat{x} + \input{a}\) \(2^{3^{4}}\) \(\sqrt[3]{8}\) \(a \not= b\) \(\frac{1}{2\) \(\today\)",
        "```python\nx = a**b * c_d  # **kept** $x$\n```",
    ],
)
def test_what_stays_as_written(reply):
    assert Shown(reply).text() == reply


@pytest.mark.parametrize(
    ("reply", "shown"),
    [
        ("### Steps\r\n* *One* is **3*4**\r\n- `a*b`", "Steps\r\n• One is 3*4\r\n• a*b"),
        (r"\( 13 \times 744 \neq 9{,}677 \), so $\boxed{\text{Yes}}$", "13 × 744 ≠ 9,677, so Yes"),
        (r"$3\frac{1}{2}$ and $\frac{a+b}{2}$", "3\u20091/2\u2009 and (a+b)/2\u2009"),
        (r"$$\sqrt{9677} \approx 98$$ \(7 \equiv 1\pmod{3}\)", "√9677\u2009 ≈ 98 7 ≡ 1 (mod 3)"),
        (r"<response>3 \* 4 is \boxed{12}</response>", "3 * 4 is 12"),
    ],
)
def test_what_is_formatted(reply, shown):
    assert (Shown(reply).text(), Shown(reply).text(raw=True)) == (shown, reply)


def test_a_power_is_raised():
    shown = Shown("$10^{12} + 2^3 + 2^34 + 2^{n+1}$")
    assert (shown.text("sl-sup"), shown.text("sl-unseen")) == ("123n+1", "^^^()")
    assert shown.text() == "10^12 + 2^3 + 2^34 + 2^(n+1)"


def test_a_table_keeps_every_cell_and_a_mark_across_two():
    reply = "| From | To |\n|---|---|\n| **K** | G | extra |\n\nDone."
    shown = Shown(reply, (reply.index("K"), reply.index("G") + 1))
    assert (shown.text("th"), shown.text("td"), shown.text("mark")) == ("FromTo", "KGextra", "KG")
    assert (shown.html.count("<td>"), shown.text("sl-strong"), shown.signs) == (3, "K", ["✗1"])


def test_a_mark_on_syntax_alone_leaves_the_reply_raw():
    shown = Shown("**No**", (0, 2))
    assert (shown.text(), shown.text("mark"), "sl-raw" in shown.html) == ("**No**", "**", False)


COMMANDS = [r"\times ", r"\frac", r"\text", r"\boxed", r"\sqrt", r"\hat"]
PIECES = [
    *("**", "*", "_", "`", "```", "# ", "- ", "1. ", "> ", "|", "\n|-|-|\n", "---", "\n", "\n\n", "\r\n", "\t", " "),
    *("$", "$$", r"\(", r"\)", r"\[", r"\]", "{", "}", "{7}", "^", "&", "\\\\ ", "\\*", "<", "&lt;", "![Z](", "\0"),
    *("K", "Q", "é", "9", "13", "**K 9**", r"\(9 \times 13\)", r"$\frac{9}{K^2}$", "\n|K|Q|\n|-|-|\n|9|", *COMMANDS),
]


def letters(text):
    """A command's name may give way to its sign."""
    return re.sub(r"times|frac|text|boxed|sqrt|[\W_]", "", text)


@seed(15)
@settings(max_examples=500, deadline=None, database=None)
@given(st.lists(st.sampled_from(PIECES), min_size=1, max_size=30), st.data())
def test_no_letter_digit_or_mark_is_lost(pieces, data):
    reply = "".join(pieces)
    first = data.draw(st.integers(0, len(pieces) - 1))
    last = data.draw(st.integers(first + 1, len(pieces)))
    start, end = len("".join(pieces[:first])), len("".join(pieces[:last]))
    for shown in Shown(reply), Shown(reply, (start, end)):
        assert (shown.text(raw=True), letters(shown.text())) == (reply, letters(reply))
    assert (shown.text("mark", raw=True), letters(shown.text("mark"))) == (reply[start:end], letters(reply[start:end]))
    assert shown.text("mark")
    assert shown.signs == ["✗1"]
