"""What the checks found."""

from pathlib import Path
from typing import Literal, Self

from pydantic import BaseModel

from yearone.checks.suites import Action
from yearone.support.errors import DataRefusedError

Outcome = Literal["passed", "refused", "accepted", "withheld", "listed"]

FINDINGS_SHOWN = 5


class Finding(BaseModel):
    text: str
    degree: str | None
    band: str | None
    other_band: str | None


class Verdict(BaseModel):
    suite: str
    name: str
    description: str
    on_failure: Action
    outcome: Outcome
    examined: int
    findings: list[Finding]
    logged: list[str]
    """The first few findings, without any value that could be a student's id."""
    remedy: str

    def explain(self, to_the_owner: bool = False) -> str:
        texts = [each.text for each in self.findings] if to_the_owner else self.logged
        more = len(self.findings) - FINDINGS_SHOWN
        texts = texts[:FINDINGS_SHOWN] + [f"and {more} more"] * (more > 0)
        return f"{'; '.join(texts)}. {self.remedy}".strip()


class Verdicts(BaseModel):
    checks: list[Verdict]

    @classmethod
    def load(cls, path: Path) -> Self:
        return cls.model_validate_json(path.read_bytes())

    def save(self, path: Path) -> None:
        path.write_text(self.model_dump_json(), "utf-8")

    def advice(self) -> list[str]:
        """What was only listed, but has a remedy."""
        return [
            check.explain() for check in self.checks if check.outcome == "listed" and check.remedy
        ]

    def enforce(self) -> None:
        """Raises if a check refuses the run. What the message hides is in the error's cause."""
        if refusing := [check for check in self.checks if check.outcome == "refused"]:
            heading = "The exports are refused, and nothing is published."
            error = DataRefusedError("\n- ".join([heading, *(each.explain() for each in refusing)]))
            deciding = (check for check in self.checks if check.on_failure == "refuse")
            error.checks = {check.description: check.outcome != "refused" for check in deciding}
            hidden = [
                each.explain(True) for each in refusing if each.explain(True) != each.explain()
            ]
            raise error from ValueError("\n".join(hidden)) if hidden else None
