"""The tour's steps, which come from `STEPS` in each dataset's optional `tour.py`, and the one on large models."""

import streamlit as st

from ...datasets import DATASETS
from ...errors import SnowlabError
from . import large_models
from .slides import Step


def tour_steps() -> dict[str, Step]:
    found = (step for dataset in DATASETS.values() for step in getattr(dataset.module("tour"), "STEPS", ()))
    steps = sorted([*found, large_models.STEP], key=lambda step: step.order)
    return {step.name: step for step in steps if step.shown()}


def linked_step() -> Step:
    steps = tour_steps()
    name = st.query_params.get("step", next(iter(steps)))
    if name not in steps:
        raise SnowlabError(f"This link's step cannot be {name[:40]!r}. The steps are {', '.join(steps)}.")
    return steps[name]
