"""Products on the stage."""

import streamlit as st


def fields() -> str:
    return st.text_input("Whole numbers to multiply", "4821 × 367", key="own.product", persist_state="session")
