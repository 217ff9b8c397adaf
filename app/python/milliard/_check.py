"""The result of the data check."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Iterable, Literal

if TYPE_CHECKING:
    from ._table import Table


@dataclass(frozen=True)
class Finding:
    """Something that is amiss in one column."""

    kind: Literal["sentinel", "duplicates", "float_ids", "coordinate", "constant", "empty"]
    column: str
    rows: int
    value: float | str | None
    """The sentinel, the constant, or the number of ids that repeat."""
    condition: str | None
    """An expression for its rows; None for duplicates that are too many to list."""
    text: str
    _operand: str = field(repr=False)


class Check:
    """What Table.check() has found. Printed, it is a list for people."""

    def __init__(self, table: Table) -> None:
        self._table = table
        self.rows, findings, self.remarks, self._text = table._state.check()
        self.findings = [Finding(*each) for each in findings]

    def select(self, finding: Finding) -> Table:
        """The rows of a finding."""
        if finding.condition is not None:
            return self._table.where(finding.condition)
        state, flag = self._table._state.flag_duplicates(finding._operand)
        return self._table.where(type(self._table)(state).mask(flag))

    def cleaned(self, findings: Iterable[Finding] | None = None) -> Table:
        """The table with nulls in place of all sentinels, or of those among `findings`. It copies no rows."""
        sentinels = [(each.column, each._operand) for each in (self.findings if findings is None else findings)
                     if each.kind == "sentinel"]
        return type(self._table)(self._table._state.without_sentinels(sentinels)) if sentinels else self._table

    def __repr__(self) -> str:
        return self._text.rstrip("\n")
