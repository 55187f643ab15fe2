"""The menu's way to Failures, which opens on the wrong answers."""

import streamlit as st

from core.ui import shell

shell.guard()
st.switch_page(shell.page("failures"), query_params={"outcome": "wrong"})
