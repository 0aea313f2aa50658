"""The integral of a bell of high powers. It stands in for sums that would have millions of terms."""

from __future__ import annotations

from collections.abc import Sequence

from flint import acb, arb, ctx

Power = tuple[int, arb]  # (w, s) stands for (1 + s*v)^w / exp(w*s*v), with |s| <= 1


def _curvature(powers: Sequence[Power]) -> arb:
    return sum((weight * scale * scale for weight, scale in powers), arb(0))


def is_sharp(powers: Sequence[Power]) -> bool:
    """Whether the bell dies out long before any base reaches 0. If not, the sum is short."""
    return bool(_curvature(powers) > 100 * ctx.prec)


def bell_integral(slope: arb, powers: Sequence[Power], bits: int) -> arb:
    """The integral of exp(phi(v)) over the v >= 0 at which every base is positive, to about `bits` bits.

    phi(v) = slope*v + the sum of w*h(s*v), where h(x) = log1p(x) - x.
    """
    depth = 0.7 * (bits + 16)
    end = (3 * depth / _curvature(powers)).sqrt().mid()
    end = end.min((depth / -slope).mid()) if slope < 0 else end
    scaled, rise = [(weight, scale * end) for weight, scale in powers], slope * end

    def integrand(share: acb, analytic: bool = False) -> acb:
        is_wide, exponent = share.rad() > 1e-10, rise * share
        for weight, scale in scaled:
            x = scale * share
            if not (size := x.abs_upper()) < 0.5:
                return acb(arb.nan())
            # On a wide ball the subtraction would multiply the width by w. There, |h(x)/x^2 + 1/2| <= |x|.
            rest = x * x * (acb(arb(0, size), arb(0, size)) - 0.5) if is_wide else x.log1p() - x
            exponent += weight * rest
        return exponent.exp()

    tolerance = arb(2) ** -(bits + 8)
    body = acb.integral(integrand, 0, 1, rel_tol=tolerance, abs_tol=tolerance * 2**-16).real * end
    # phi is concave, so past the end it stays below its tangent.
    fall = sum((weight * scale * scale * end / (1 + scale * end) for weight, scale in powers), -slope)
    result: arb = body + arb(0, (integrand(acb(1)).real / fall).abs_upper()) if fall > 0 else arb.nan()
    return result
