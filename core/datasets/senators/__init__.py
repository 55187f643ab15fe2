"""Senators: Zhang et al.'s senator search (its section 3.1 and appendix A.2)."""
