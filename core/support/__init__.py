"""Whether a source text supports the statements of a reply. `suggest.suggest_marks` is the way in."""
