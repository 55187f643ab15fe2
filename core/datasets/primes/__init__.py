"""Primes: paper 1's primality testing (its section 3.1)."""
