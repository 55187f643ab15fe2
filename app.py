"""Snowball Lab. Start it with `snowlab`, or with `streamlit run app.py`."""

from core.ui.shell import run

run()
