"""LangGraph's filters of values and namespaces."""

import operator
from collections.abc import Callable, Iterable
from typing import Any

from langgraph.store.base import ListNamespacesOp, MatchCondition

from ..errors import InvalidError

Test = Callable[[Any], bool]


def _ordered(compare: Callable[[Any, Any], bool]) -> Callable[[Any, Any], bool]:
    """Numbers go by size, and other strings, ISO times among them, by character. Anything else has no order."""

    def test(held: Any, wanted: Any) -> bool:
        try:
            return compare(float(held), float(wanted))
        except (TypeError, ValueError):
            return isinstance(held, str) and isinstance(wanted, str) and compare(held, wanted)

    return test


def _is_among(held: Any, wanted: Any) -> bool:
    return isinstance(wanted, list) and held in wanted


_OPERATORS: dict[str, Callable[[Any, Any], bool]] = {
    "$eq": operator.eq,
    "$ne": operator.ne,
    "$gt": _ordered(operator.gt),
    "$gte": _ordered(operator.ge),
    "$lt": _ordered(operator.lt),
    "$lte": _ordered(operator.le),
    "$in": _is_among,
    "$nin": lambda held, wanted: not _is_among(held, wanted),
}


def value_test(wanted: Any) -> Test:
    """As in LangGraph's own Python stores, a nested dict need match only in the fields that it names."""
    if not isinstance(wanted, dict):
        return lambda held: bool(held == wanted)
    if not any(name.startswith("$") for name in wanted):
        tests = {field: value_test(each) for field, each in wanted.items()}
        return lambda held: isinstance(held, dict) and all(test(held.get(field)) for field, test in tests.items())
    # An unknown operator would match nothing in silence.
    if unknown := wanted.keys() - _OPERATORS.keys():
        raise InvalidError(f"The filter's {min(unknown)!r} is not an operator. Use one of {', '.join(_OPERATORS)}.")
    return lambda held: all(_OPERATORS[name](held, operand) for name, operand in wanted.items())


def select_namespaces(found: Iterable[tuple[str, ...]], op: ListNamespacesOp) -> list[tuple[str, ...]]:
    matching = (each for each in found if all(_meets(each, condition) for condition in op.match_conditions or ()))
    return sorted({each[: op.max_depth] for each in matching})[op.offset : op.offset + op.limit]


def _meets(namespace: tuple[str, ...], condition: MatchCondition) -> bool:
    path = condition.path
    start = 0 if condition.match_type == "prefix" else len(namespace) - len(path)
    return len(path) <= len(namespace) and all(label in ("*", namespace[start + at]) for at, label in enumerate(path))
