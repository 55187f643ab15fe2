"""Products: long multiplication, as in Reasoning Gym (Stojanovski et al., 2025)."""
