"""Primes: Zhang et al.'s primality testing (its section 3.1)."""
