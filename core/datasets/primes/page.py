"""Primes on the stage."""

import streamlit as st


def fields() -> str:
    return st.text_input("A whole number, up to 10^18", "9677", key="own.number", persist_state="session")
