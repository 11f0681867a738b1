"""Counts, one at a time, each by the published algorithm that R's help page names and in its notation."""

from __future__ import annotations

from functools import lru_cache
from math import copysign, exp, factorial, floor, lgamma, log, sqrt

from rlite.numerics.random.continuous import chi_squared, exponential, gamma, series
from rlite.numerics.random.stream import Stream

_PD_A = (0.125006, -0.1384794, 0.1421878, -0.1661269, 0.2000118, -0.2500068, 0.3333333, -0.5)
_PER_ROOT_2PI = 0.398942280401432677939946059934


def _poisson_by_search(stream: Stream, mu: float) -> int:
    while True:
        u = stream.uniform()
        below = mass = exp(-mu)
        for count in range(1, 37):
            if u <= below:
                return count - 1
            mass *= mu / count
            below += mass


def _poisson_terms(k: int, mu: float) -> tuple[float, float, float, float]:
    """Procedure F: the Poisson mass is `py * exp(px)`, and the discrete normal's `fy * exp(fx)`."""
    s, gap = sqrt(mu), mu - k
    if k < 10:
        px, py = -mu, mu**k / factorial(k)
    else:
        delta, v = 1 / 12 / k, gap / k
        delta -= 4.8 * delta * delta * delta
        px = (k * v * v * series(_PD_A, v) if abs(v) <= 0.25 else k * log(1 + v) - gap) - delta
        py = _PER_ROOT_2PI / sqrt(k)
    b1 = 1 / 24 / mu
    b2 = 0.3 * b1 * b1
    c3 = b1 * b2 / 7
    hermite = (c3, b2 - 15 * c3, b1 - 6 * b2 + 45 * c3, 1 - b1 + 3 * b2 - 15 * c3)
    square = ((0.5 - gap) / s) ** 2
    return px, py, -0.5 * square, _PER_ROOT_2PI / s * series(hermite, square)


def poisson(stream: Stream, mu: float) -> float:
    """Algorithm PD of Ahrens and Dieter (1982)."""
    if mu == 0 or mu > 1e300:
        return mu
    if mu < 10:
        return _poisson_by_search(stream, mu)
    s = sqrt(mu)
    k = floor(mu + s * stream.normal())
    if k >= 0:
        if k >= floor(mu - 1.1484):
            return k
        u = stream.uniform()
        if 6 * mu * mu * u >= (mu - k) ** 3:
            return k
        px, py, fx, fy = _poisson_terms(k, mu)
        if fy - u * fy <= py * exp(px - fx):
            return k
    while True:
        e, u = exponential(stream), 2 * stream.uniform() - 1
        t = 1.8 + copysign(e, u)
        if t > -0.6744:
            k = floor(mu + s * t)
            px, py, fx, fy = _poisson_terms(k, mu)
            if 0.1069 / mu * abs(u) <= py * exp(px + e) - fy * exp(fx + e):
                return k


def _stirling_tail(x: float) -> float:
    square = x * x
    return (13860 - (462 - (132 - (99 - 140 / square) / square) / square) / square) / x / 166320


@lru_cache(maxsize=16)
def _btpe_regions(n: int, p: float) -> tuple[float, ...]:
    """The triangle, parallelograms and tails that cover the distribution, in the paper's notation."""
    q = 1 - p
    peak, variance = n * p + p, n * p * q
    mode = int(peak)
    p1, xm = int(2.195 * sqrt(variance) - 4.6 * q) + 0.5, mode + 0.5
    xl, xr, c = xm - p1, xm + p1, 0.134 + 20.5 / (15.3 + mode)
    left, right = (a * (1 + 0.5 * a) for a in ((peak - xl) / (peak - xl * p), (xr - peak) / (xr * q)))
    p2 = p1 * (1 + c + c)
    p3 = p2 + c / left
    return p1, p2, p3, p3 + c / right, xl, xm, xr, c, left, right


def _binomial_btpe(stream: Stream, n: int, p: float) -> int:
    p1, p2, p3, p4, xl, xm, xr, c, left, right = _btpe_regions(n, p)
    q = 1 - p
    mode, variance, odds = int(xm), n * p * q, p / q
    while True:
        u, v = stream.uniform() * p4, stream.uniform()
        if u <= p1:
            return int(xm - p1 * v + u)
        if u <= p2:
            x = xl + (u - p1) / c
            y, v = int(x), v * c + 1 - abs(xm - x) / p1
        elif u > p3:
            y, v = int(xr - log(v) / right), v * (u - p3) * right
        else:
            y, v = int(xl + log(v) / left), v * (u - p2) * left
        if not 0 <= y <= n or v <= 0 or (u <= p2 and v > 1):
            continue
        k = abs(y - mode)
        if k <= 20 or k >= variance / 2 - 1:
            ratio = 1.0
            for i in range(min(y, mode) + 1, max(y, mode) + 1):
                ratio = ratio * (odds * (n + 1) / i - odds) if y > mode else ratio / (odds * (n + 1) / i - odds)
            if v <= ratio:
                return y
            continue
        margin, centre = (k / variance) * ((k * (k / 3 + 0.625) + 1 / 6) / variance + 0.5), -k * k / (2 * variance)
        if log(v) < centre - margin:
            return y
        if log(v) <= centre + margin:
            x1, f1, z, w = y + 1, mode + 1, n + 1 - mode, n - y + 1
            bound = xm * log(f1 / x1) + (n - mode + 0.5) * log(z / w) + (y - mode) * log(w * p / (x1 * q))
            if log(v) <= bound + sum(map(_stirling_tail, (f1, z, x1, w))):
                return y


def _binomial_by_search(stream: Stream, n: int, p: float) -> int:
    odds = p / (1 - p)
    first, top = (1 - p) ** n, odds * (n + 1)
    while True:
        mass, u = first, stream.uniform()
        for count in range(1, 113):
            if u < mass:
                return count - 1
            u -= mass
            mass *= top / count - odds


def binomial(stream: Stream, size: float, prob: float) -> float:
    """Algorithms BTPE and BINV of Kachitvichyanukul and Schmeiser (1988)."""
    if size == 0 or prob == 0 or prob == 1:
        return size * prob
    if size >= 2**31 - 1:
        from rlite.numerics.distributions import quantile_of

        return quantile_of("binom", stream.uniform(), size, prob, lower=False)
    p = min(prob, 1 - prob)
    count = (_binomial_by_search if size * p < 30 else _binomial_btpe)(stream, int(size), p)
    return size - count if prob > 0.5 else count


def geometric(stream: Stream, prob: float) -> float:
    return poisson(stream, exponential(stream) * ((1 - prob) / prob))


def negative_binomial(stream: Stream, size: float, prob: float) -> float:
    return 0 if prob == 1 else poisson(stream, gamma(stream, min(size, 8.9e307), (1 - prob) / prob))


def negative_binomial_by_mean(stream: Stream, size: float, mu: float) -> float:
    size = min(size, 8.9e307)
    return 0 if mu == 0 else poisson(stream, gamma(stream, size, mu / size))


def noncentral_chi_squared(stream: Stream, df: float, ncp: float) -> float:
    """A Poisson mixture of central ones."""
    return chi_squared(stream, 2 * poisson(stream, 0.5 * ncp)) + chi_squared(stream, df)


def _hypergeometric_hin(stream: Stream, n1: int, n2: int, k: int) -> int:
    least = max(0, k - n2)
    if k < n2:
        first = exp(lgamma(n2 + 1) + lgamma(n1 + n2 - k + 1) - lgamma(n2 - k + 1) - lgamma(n1 + n2 + 1))
    else:
        first = exp(lgamma(n1 + 1) + lgamma(k + 1) - lgamma(k - n2 + 1) - lgamma(n1 + n2 + 1))
    while True:
        mass, u = first, stream.uniform()
        for x in range(least, min(n1, k) + 1):
            if u <= mass:
                return x
            u -= mass
            mass *= (n1 - x) * (k - x) / (x + 1) / (n2 - k + 1 + x)


def _hypergeometric_h2pe(stream: Stream, n1: int, n2: int, k: int, mode: int) -> int:
    def log_divisor(x: int) -> float:
        return lgamma(x + 1) + lgamma(n1 - x + 1) + lgamma(k - x + 1) + lgamma(n2 - k + x + 1)

    total, at_mode = n1 + n2, log_divisor(mode)
    d = int(1.5 * sqrt((total - k) * k * n1 * n2 / (total - 1) / total / total)) + 0.5
    xl, xr = mode - d + 0.5, mode + d + 0.5
    left = -log(xl * (n2 - k + xl) / (n1 - xl + 1) / (k - xl + 1))
    right = -log((n1 - xr + 1) * (k - xr + 1) / xr / (n2 - k + xr))
    p1 = d + d
    p2 = p1 + exp(at_mode - log_divisor(int(xl))) / left
    p3 = p2 + exp(at_mode - log_divisor(int(xr - 1))) / right
    while True:
        u, v = stream.uniform() * p3, stream.uniform()
        if u < p1:
            x = int(xl + u)
        elif u <= p2:
            x, v = int(xl + log(v) / left), v * (u - p1) * left
        else:
            x, v = int(xr - log(v) / right), v * (u - p2) * right
        # The paper's squeezes only spare this exact test.
        if max(0, k - n2) <= x <= min(n1, k) and v <= exp(at_mode - log_divisor(x)):
            return x


def hypergeometric(stream: Stream, white: float, black: float, drawn: float) -> float:
    """Algorithms HIN and H2PE of Kachitvichyanukul and Schmeiser (1985)."""
    white, black, drawn = round(white), round(black), round(drawn)
    if max(white, black, drawn) >= 2**31 - 1:
        from rlite.numerics.distributions import quantile_of

        if drawn == 1:
            return binomial(stream, 1, white / (white + black))
        return quantile_of("hyper", stream.uniform(), white, black, drawn, lower=False)
    n1, n2, total = min(white, black), max(white, black), white + black
    k = min(drawn, total - drawn)
    mode, x = int((k + 1) * (n1 + 1) / (total + 2)), max(0, k - n2)
    if x < min(n1, k):
        x = _hypergeometric_hin(stream, n1, n2, k) if mode - x < 10 else _hypergeometric_h2pe(stream, n1, n2, k, mode)
    if 2 * drawn >= total:
        return drawn - black + x if white > black else white - x
    return drawn - x if white > black else x


def signed_rank(stream: Stream, n: float) -> float:
    return sum(rank for rank in range(1, round(n) + 1) if stream.uniform() >= 0.5)


def rank_sum(stream: Stream, m: float, n: float) -> float:
    from rlite.numerics.random.sampling import without_replacement

    m, n = round(m), round(n)
    return int(without_replacement(stream, m + n, n).sum()) - n * (n - 1) // 2 if m and n else 0
