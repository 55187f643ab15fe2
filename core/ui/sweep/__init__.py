"""The page for difficulty sweeps."""
