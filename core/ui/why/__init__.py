"""The page that asks why one trial failed."""
