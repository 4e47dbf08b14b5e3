"""What a run has measured, and how it is compared."""

from dataclasses import dataclass, field
from pathlib import Path
from statistics import median


@dataclass(frozen=True)
class Plan:
    rounds: int
    quick: bool
    clips: Path
    matches: Path

    def size(self, full: int, quick: int) -> int:
        return quick if self.quick else full


@dataclass
class Measure:
    """Less is better. Each contender has a value for each round."""

    title: str
    unit: str
    values: dict[str, list[float]] = field(default_factory=dict)

    def add(self, system: str, value: float) -> None:
        self.values.setdefault(system, []).append(value)

    def best(self, systems: list[str]) -> str:
        return min((each for each in systems if each in self.values),
                   key=lambda each: median(self.values[each]))


@dataclass
class Line:
    """A line of the table. A target is a least `gain`, or a value to be at or `under`."""

    measure: Measure
    against: str | None = None
    gain: float | None = None
    under: float | None = None

    def ours(self) -> list[float]:
        return self.measure.values["camsync"]

    def gains(self) -> list[float]:
        """The other's value over camsync's, round by round."""
        theirs = self.measure.values[self.against] if self.against else []
        if not all(self.ours()):
            return []
        return [other / own for other, own in zip(theirs, self.ours())]

    def met(self) -> bool | None:
        """A ratio is judged by its median, and a limit by the worst round."""
        if self.under is not None:
            return max(self.ours()) <= self.under
        return median(self.gains()) >= self.gain if self.gain else None


@dataclass
class Results:
    measures: dict[str, Measure] = field(default_factory=dict)
    lines: list[Line] = field(default_factory=list)
    # For each contender: the deliveries due, and those that a viewer applied.
    deliveries: dict[str, list[int]] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    def measure(self, title: str, unit: str) -> Measure:
        return self.measures.setdefault(title, Measure(title, unit))

    def merge(self, other: "Results") -> None:
        self.measures.update(other.measures)
        self.lines += other.lines
        self.notes += [note for note in other.notes if note not in self.notes]
        for system, counts in other.deliveries.items():
            self.count(system, *counts)

    def count(self, system: str, expected: int, delivered: int) -> None:
        totals = self.deliveries.setdefault(system, [0, 0])
        totals[0] += expected
        totals[1] += delivered
