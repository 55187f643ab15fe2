"""Rules: deduction from a small theory in English, after RuleTaker. Du et al.'s test of relational reasoning."""
