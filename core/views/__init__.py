"""Trials and results as words, HTML and figures, for pages, reports and the terminal. No Streamlit here."""
