"""Probabilities, beams and the scoreboard of mitigations."""
