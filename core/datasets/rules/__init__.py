"""Rules: deduction from a small theory in English, after RuleTaker. Paper 2's test of relational reasoning."""
