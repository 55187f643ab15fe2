"""An HTML file that stands alone: it can ask nothing of any host."""

from markupsafe import Markup

from .html import stylesheet

_PAGE = Markup("""<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
 content="default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:">
<title>{title}</title><style>{style}
body {{ font: 16px/1.45 system-ui, sans-serif; color: #0f172a; max-width: 72rem; margin: 2rem auto; padding: 0 1rem; }}
.sl-columns {{ display: grid; grid-template-columns: repeat(auto-fit, minmax(19rem, 1fr)); gap: 1.5rem; }}
.sl-columns > * {{ min-width: 0; }} main > .sl-columns {{ margin: 1.5rem 0; }}
main .sl-reply, main .sl-passages, main .sl-asked .sl-text {{ max-height: none; }}
iframe {{ width: 100%; border: none; }}
details {{ border-bottom: 1px solid #e2e8f0; padding: .4rem 0; }} details > div {{ margin: .8rem 0; }}
</style><script>{script}</script></head><body>{body}</body></html>""")


def document(title: str, body: Markup, script: str = "") -> str:
    return str(_PAGE.format(title=title, style=Markup(stylesheet()), script=Markup(script), body=body))
