"""The calls that MASS's fits record."""

from __future__ import annotations

from rlite.evaluator import Context
from rlite.values import Call, Symbol


def recorded_call(context: Context, name: str, passed_on: str) -> Call:
    """The matched call of `name`, where the formals `passed_on` keep their written order, as if `...` had them."""
    call, formals = context.matched_call(), context.function.formal_names
    written = dict(zip(formals, context.matching.positions))
    written |= dict(zip(context.matching.dots_tags or (), context.matching.dots))
    pairs = call.tagged_args()
    places = [k for k, (tag, _) in enumerate(pairs) if tag and (tag in passed_on.split() or tag not in formals)]
    for place, pair in zip(places, sorted((pairs[k] for k in places), key=lambda pair: written[pair[0]])):
        pairs[place] = pair
    return Call(Symbol(name), [arg for _, arg in pairs], [tag for tag, _ in pairs])
