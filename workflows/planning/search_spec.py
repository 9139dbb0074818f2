"""The `[search]` table of a study file."""

from itertools import count, islice
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from wuglab.validated import Validated

MOST_CANDIDATES = 5_000  # proposing slows down as the results add up

Direction = Literal["maximize", "minimize"]
Seed = Annotated[int, Field(ge=0, lt=2**63)]


class SearchSpec(Validated):
    objective: str | Annotated[list[str], Field(min_length=1)]
    direction: Direction | list[Direction] = "maximize"
    candidates: int = Field(40, ge=1, le=MOST_CANDIDATES)
    validation: float | None = Field(None, ge=0, lt=1)
    seeds: Annotated[list[Seed], Field(min_length=1)] | Annotated[int, Field(ge=1, le=100)] = 1
    per_dataset: bool = False

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if len(self.directions) != len(self.objectives):
            raise ValueError("give one direction, or one for each objective")
        for name, values in (("objective", self.objectives), ("seed", self.seeds)):
            if isinstance(values, list) and len(set(values)) < len(values):
                raise ValueError(f"each {name} may be given only once")
        return self

    @property
    def objectives(self) -> list[str]:
        return [self.objective] if isinstance(self.objective, str) else self.objective

    @property
    def directions(self) -> list[Direction]:
        one = isinstance(self.direction, str)
        return [self.direction] * len(self.objectives) if one else self.direction  # type: ignore[list-item, return-value]

    def gains(self, objectives: list[float]) -> list[float]:
        """Sign each objective's value so that higher is better."""
        pairs = zip(objectives, self.directions, strict=True)
        return [value if direction == "maximize" else -value for value, direction in pairs]

    def seeds_beside(self, study_seeds: list[int]) -> list[int]:
        """Choose the candidates' seeds. Unless they are listed, they are none of the study's."""
        if isinstance(self.seeds, list):
            return self.seeds
        return list(islice((seed for seed in count() if seed not in study_seeds), self.seeds))
