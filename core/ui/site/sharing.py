"""Links to hand to other people."""

from collections.abc import Mapping
from functools import partial
from typing import TYPE_CHECKING
from urllib.parse import urlencode, urlsplit

import streamlit as st

from ...hosting.identity import is_loopback
from ...records import Trial
from ...views import html
from ...views.trial.file import trial_file
from .. import shell
from ..state import store
from . import access, server

if TYPE_CHECKING:
    from ...store.store import Store

Params = Mapping[str, list[str] | str]
NOT_LASTING = (
    "This site has no lasting database, so new trials, stars and notes may be gone after its next restart. "
    "Links to recordings last."
)
# The clipboard API needs HTTPS or loopback, and a classroom's server may have neither.
_COPIER = st.components.v2.component(
    "snowlab_copier",
    html='<input readonly aria-label="Link"><button type="button" aria-live="polite">Copy</button>',
    css="""input, button { font: inherit; padding: .4rem .7rem; border-radius: .5rem; box-sizing: border-box; }
input { width: calc(100% - 6.9rem); color: inherit; background: var(--st-secondary-background-color); border: none; }
button { width: 6.5rem; margin-left: .4rem; color: #fff; background: #2563eb; border: none; cursor: pointer; }""",
    js="""export default ({ data, parentElement }) => {
  const [input, button] = parentElement.querySelectorAll("input, button");
  if (input.value !== data.url) [input.value, button.textContent] = [data.url, "Copy"];
  input.onfocus = () => input.select();
  button.onclick = async () => {
    const byApi = await navigator.clipboard?.writeText(input.value).then(() => true, () => false);
    if (!byApi) input.select();
    button.textContent = byApi || document.execCommand("copy") ? "Copied ✓" : "Ctrl+C";
  };
}""",
)


def _site() -> str:
    address = urlsplit(str(st.context.url or ""))
    # Community Cloud runs an app in a frame, under /~/+/.
    folders = [part for part in address.path.split("/") if part not in ("", "~", "+")]
    if folders and folders[-1] in shell.titles():
        folders.pop()
    here = "/".join([f"{address.scheme}://{address.netloc}" if address.netloc else "", *folders])
    return server.settings().public_url.rstrip("/") or here


def link(page: str, params: Params) -> str:
    """The whole address of a page, by its name in `pages/`."""
    query = urlencode(params, doseq=True)
    return f"{_site()}/{'' if page == 'home' else page}{'?' if query else ''}{query}"


def database_lasts() -> bool:
    return access.is_local() or server.settings().disk_lasts or not store().database.is_file


def _cautions(url: str, params: Params, trial: Trial | None) -> list[str]:
    said = []
    if is_loopback(urlsplit(url).hostname):
        said.append(f"This address works only on this computer.{' Send the file instead.' * bool(trial)}")
    if not database_lasts():
        said.append(NOT_LASTING + " To keep this trial, download it." * bool(trial))
    named = params.get("run", [])
    if named and access.is_owner() and trial is None:
        hidden = [run.name for run in store().runs() if not run.listed]
        if hidden := [name for name in hidden if name in ([named] if isinstance(named, str) else named)]:
            said.append(f"Visitors cannot see {', '.join(hidden)} until you list it, on the Runs page.")
    return said


def _file(opened: "Store", shown: Trial) -> str:
    trial = opened.get(shown.id) or shown
    credit = next((run.settings.get("credit") for run in opened.runs() if run.name == trial.run), None)
    return trial_file(trial, credit)


def copy_link(
    page: str, params: Params, *, trial: Trial | None = None, label: str = "Copy link", key: str | None = None
) -> None:
    """One button. Give `trial` where the link is to one, so that it is also offered as a file."""
    url, name = link(page, params), key or f"{page}.{label}"
    with st.popover(label, icon=":material/link:"), st.container(width=400, gap="xsmall"):
        _COPIER(data={"url": url}, key=f"copier.{name}".replace("__", "_"))
        opened = "the trial with its source" if trial and trial.source else "the trial"
        about = html.quiet(f"Anyone with this link can open {opened}, star it, label it and leave a note.")
        cautions = [html.note(words, "unknown") for words in _cautions(url, params, trial)]
        if trial or cautions:
            st.html(html.div("sl-small", about if trial else None, *cautions))
        if trial and page == trial.task:
            label, slide = "Present it, with a QR code", {"trial": trial.id}
        else:
            label, slide = "Show as a QR code", {"page": page, "query": urlencode(params, doseq=True)}
        st.page_link(shell.page("present"), label=label, icon=":material/qr_code_2:", query_params=slide)
        if trial:
            st.download_button(
                "Download as one HTML file",
                partial(_file, store(), trial),
                f"snowlab-{trial.task}-{trial.id[:8]}.html",
                "text/html",
                key=f"file.{name}",
                on_click="ignore",
                icon=":material/download:",
            )


def qr_code(url: str, size: int = 220) -> None:
    import segno

    try:
        code = segno.make(url, error="l", micro=False)
    except segno.DataOverflowError:
        st.html(html.quiet("This link is too long for a QR code."))
        return
    source = code.svg_data_uri(border=4, light="#fff", omitsize=True)
    st.html(html.tag("img", "sl-qr", src=source, alt=f"QR code for {url}", width=str(size), height=str(size)))
