"""Exact primality and factoring up to 10^18. SymPy has both, but costs half a second to import."""

from functools import lru_cache
from itertools import count
from math import gcd

LIMIT = 10**18
# Miller-Rabin with these bases is exact below 3 * 10^23 (Sorenson and Webster, 2015).
_BASES = (2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37)


def is_prime(n: int) -> bool:
    if n < 2 or any(n % base == 0 for base in _BASES):
        return n in _BASES
    twos = ((n - 1) & (1 - n)).bit_length() - 1
    for base in _BASES:
        x = pow(base, (n - 1) >> twos, n)
        if x != 1 and all(pow(x, 1 << i, n) != n - 1 for i in range(twos)):
            return False
    return True


def _split(n: int) -> int:
    """A proper divisor of a composite, by Pollard's rho."""
    for base in _BASES:
        if n % base == 0:
            return base
    for offset in count(1):
        slow, fast, divisor = 2, 2, 1
        while divisor == 1:
            slow = (slow * slow + offset) % n
            fast = ((fast * fast + offset) ** 2 + offset) % n
            divisor = gcd(slow - fast, n)
        if divisor != n:
            return divisor
    raise AssertionError


@lru_cache(maxsize=4096)
def prime_factors(n: int) -> tuple[int, ...]:
    if n < 2:
        return ()
    if is_prime(n):
        return (n,)
    divisor = _split(n)
    return tuple(sorted(prime_factors(divisor) + prime_factors(n // divisor)))
