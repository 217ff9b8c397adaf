"""What clustering and classifying report."""

from __future__ import annotations

import dataclasses
import json
import operator


@dataclasses.dataclass(frozen=True)
class Group:
    """A cluster or a class. Scores are None for a cluster, and where too few rows were held out."""

    name: str
    rows: int
    held_out: int
    precision: float | None
    recall: float | None


@dataclasses.dataclass(frozen=True)
class Report:
    """Of all `rows`, the `incomplete` ones lack a value. If it is `sampled`, only some were fitted or held out."""

    summary: str
    rows: int
    incomplete: int
    noise: int
    fitted: int
    held_out: int
    sampled: bool
    accuracy: float | None
    groups: tuple[Group, ...]

    def __str__(self) -> str:
        return self.summary


def report_of(summary: str, text: str) -> Report:
    figures = json.loads(text)
    figures["groups"] = tuple(Group(**group) for group in figures["groups"])
    return Report(summary, **figures)


def settings_of(method: str, methods: tuple[str, ...], seed: int, scaled: bool, leaves: bool = False,
                **counts: int | None) -> dict[str, int]:
    """As the engine takes them, with 0 for the usual."""
    if method not in methods:
        raise ValueError(f"the method is one of {', '.join(methods)}, and not {method!r}")
    settings = dict.fromkeys(("sample", "clusters", "min_size", "neighbours", "trees"), 0)
    for key, value in [*counts.items(), ("seed", seed)]:
        if value is not None and not (key != "seed") <= operator.index(value) <= 2**53:
            raise ValueError(f"{key} cannot be {value}")
        settings[key] = operator.index(value or 0)
    return {**settings, "scaled": int(scaled), "leaves": int(leaves)}
