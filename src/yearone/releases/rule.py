"""The rule that a release used, in plain words. Every output takes them from here."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from yearone.releases.reading import Tables, read_figures

type Row = dict[str, Any]

RULE_TABLES = ("degree_rules", "left_out")
MOST_DEGREES_LISTED = 8
NEEDED_FROM = {
    "standard_year": "a standard full year",
    "usual_load": "the degree's usual first-year load",
    "to_pass": "set for this degree with to_pass",
    "subjects_to_pass": "set with subjects_to_pass",
    "credits_to_pass": "set with credits_to_pass",
}
NOT_COUNTED = {
    "transfer": "transfers, who had half a year or more recognised on entry",
    "part_time": "part-time students, who enrolled in under three quarters of a year",
    "moved": "students who had started another degree here before",
    "in_progress": "students who started too recently to judge",
    "started_before_data": "students who may have started before the records do",
    "no_admission": "students with no admission grade",
}


@dataclass(frozen=True)
class Rule:
    release: Row
    degrees: list[Row]
    """The rows of `degree_rules`."""
    counts: dict[str, int | None]
    """How many students are not counted, by reason."""
    is_rounded: bool

    @property
    def goal(self) -> str:
        """What completes "did not pass ..."."""
        about = self.release
        common = about["subjects_to_pass"] or about["credits_to_pass"]
        goal = amount(common, about["unit"]) if common else f"a full year of {about['unit']}"
        if about["has_to_pass"]:
            goal += ", or their degree's own amount,"
        if about["within_years"]:
            return f"{goal} within {amount(about['within_years'], 'years')} of starting"
        return f"{goal} at any time"

    @property
    def summary(self) -> str:
        left_out = ", ".join(self.release["leave_out"]) or "nobody"
        return f"{self.goal}; leaves out {left_out}"

    def needs(self, degree: Row) -> str:
        needed = amount(degree["needed"], self.release["unit"])
        return f"{needed} ({NEEDED_FROM[degree['needed_from']]})"

    def degrees_by_need(self, name: Callable[[Row], str]) -> dict[str, str]:
        """In which degrees each amount is needed. Those of the commonest are not listed."""
        found = defaultdict(list)
        for degree in self.degrees:
            found[self.needs(degree)].append(name(degree))
        ordered = sorted(found, key=lambda needs: len(found[needs]))
        listed = {needs: ", ".join(found[needs]) for needs in ordered}
        if ordered and len(found[ordered[-1]]) > MOST_DEGREES_LISTED:
            listed[ordered[-1]] = "every other degree" if ordered[1:] else "every degree"
        return listed

    def ended_degrees(self) -> list[Row]:
        return [
            each for each in self.degrees if each["current_year"] != self.release["current_year"]
        ]

    def not_counted(self) -> dict[str, str]:
        """How many, by who they are."""
        kinds = {"transfer", "part_time", "moved"}.difference(self.release["leave_out"])
        return {
            who: self._count(reason) for reason, who in NOT_COUNTED.items() if reason not in kinds
        }

    def lines(self) -> list[str]:
        """All of it, as text."""
        lines = [f"To pass first year is to pass {self.goal}. What is recognised counts as passed."]
        for needs, degrees in self.degrees_by_need(lambda row: row["degree"]).items():
            lines.append(f"Needed in {degrees}: {needs}.")
        for degree in self.ended_degrees():
            year = academic(degree["current_year"])
            lines.append(
                f"The grades of {degree['degree']} end in {year}, which is its current year."
            )
        return lines + [
            f"Not counted: {who} ({count})." for who, count in self.not_counted().items()
        ]

    def _count(self, reason: str) -> str:
        count = self.counts.get(reason) or 0
        if self.is_rounded:
            return f"about {count:,}" if count else "few or none"
        return f"{count:,}"


def read_rule(release: Path, internal: bool = False) -> Rule:
    return rule_in(read_figures(release, RULE_TABLES, internal), internal)


def rule_in(tables: Tables, internal: bool) -> Rule:
    counts = {row["reason"]: row["students"] for row in tables["left_out"]}
    return Rule(tables["release"][0], tables["degree_rules"], counts, is_rounded=not internal)


def amount(number: float, plural: str) -> str:
    return f"{number:,g} {plural.removesuffix('s') if number == 1 else plural}"


def academic(year: int) -> str:
    return f"{year}\N{EN DASH}{(year + 1) % 100:02}"
