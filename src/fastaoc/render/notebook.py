"""What `fastaoc.explain` returns, which draws itself in a notebook."""

import io
from base64 import b64encode
from importlib.util import find_spec
from typing import Any, NamedTuple

from fastaoc.model import Answer
from fastaoc.puzzles.picture import Findings, as_plain_data
from fastaoc.render.text import caption_of


class ExplanationFields(NamedTuple):
    puzzle: str
    part1: int
    part2: int | None
    notes: tuple[str, ...]
    evidence: dict[str, Any]


class Explanation(ExplanationFields):
    """An answer's fields, and its evidence as plain lists and dicts."""

    _findings: Findings | None = None

    @classmethod
    def of(cls, answer: Answer, findings: Findings) -> "Explanation":
        explanation = cls(*answer, as_plain_data(findings.evidence()))
        explanation._findings = findings
        return explanation

    @property
    def answer(self) -> Answer:
        return Answer(self.puzzle, self.part1, self.part2, self.notes)

    def __repr__(self) -> str:
        """Show only the keys of the evidence, since its values would fill many screens."""
        keys = ", ".join(f"{key!r}: ..." for key in self.evidence)
        return f"Explanation{repr(self.answer).removeprefix('Answer')[:-1]}, evidence={{{keys}}})"

    def _repr_mimebundle_(self, **_: object) -> dict[str, str] | None:
        """Draw the explanation as an image, or as text if matplotlib is not installed."""
        if not self._findings:
            return None
        picture, caption = self._findings.picture(), caption_of(self.answer)
        if find_spec("matplotlib"):
            from fastaoc.render import image

            return {"image/png": b64encode(image.draw(picture, caption, "png")).decode()}
        from fastaoc.render import glyphs

        glyphs.draw(picture, caption, text := io.StringIO())
        return {"text/plain": text.getvalue()}
