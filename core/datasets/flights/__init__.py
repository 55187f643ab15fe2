"""Flights: Zhang et al.'s graph connectivity (its section 3.1 and appendix A.1)."""
