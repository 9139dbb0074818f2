"""The `[search]` table of a study file."""

import math
from itertools import count, islice
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from wuglab.validated import Validated

MOST_CANDIDATES = 5_000  # proposing slows down as the results add up
LEAST_FACTOR = 1e-9  # what a factor of a product counts as, where zero would not do

Direction = Literal["maximize", "minimize"]
Seed = Annotated[int, Field(ge=0, lt=2**63)]


class SearchSpec(Validated):
    objective: str | Annotated[list[str], Field(min_length=1)]
    direction: Direction | list[Direction] = "maximize"
    combine: Literal["product"] | None = None
    stop_early: bool = True
    candidates: int = Field(40, ge=1, le=MOST_CANDIDATES)
    validation: float | None = Field(None, ge=0, lt=1)
    seeds: Annotated[list[Seed], Field(min_length=1)] | Annotated[int, Field(ge=1, le=100)] = 1
    per_dataset: bool = False

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if len(self.directions) != len(self.objectives):
            raise ValueError("give one direction, or one for each objective")
        if isinstance(self.seeds, list) and len(set(self.seeds)) < len(self.seeds):
            raise ValueError("each seed may be given only once")
        names = set(self.objectives)
        if not self.combine and len(names) < len(self.objectives):
            raise ValueError('each objective may be given only once, unless combine = "product"')
        if len(set(zip(self.objectives, self.directions, strict=True))) > len(names):
            raise ValueError("an objective cannot be both maximized and minimized")
        if self.combine and (logs := [name for name in names if name.endswith("log_likelihood")]):
            raise ValueError(
                f"{min(logs)} is always negative, so it cannot be a factor of a product. "
                "Search for it alone, or leave out `combine`."
            )
        return self

    @property
    def objectives(self) -> list[str]:
        return [self.objective] if isinstance(self.objective, str) else self.objective

    @property
    def directions(self) -> list[Direction]:
        if isinstance(self.direction, list):
            return self.direction
        return [self.direction] * len(self.objectives)

    @property
    def has_front(self) -> bool:
        """Whether several objectives are pursued side by side, and not as one product."""
        return len(self.objectives) > 1 and not self.combine

    @property
    def headline_name(self) -> str:
        return "product" if self.combine else self.objectives[0]

    def headline(self, objectives: list[float]) -> float:
        """Return the figure that picks the winner: the product, or else the first objective.

        The product has the first objective's direction, so one with the other direction divides.
        A negative factor counts as zero, or two bad correlations would make a good product.
        """
        if not self.combine:
            return objectives[0]
        return math.prod(
            max(value, 0.0) if direction == self.directions[0] else 1 / max(value, LEAST_FACTOR)
            for value, direction in zip(objectives, self.directions, strict=True)
        )

    def gains(self, objectives: list[float]) -> list[float]:
        """Turn the objectives into the numbers to compare candidates by. Higher is better.

        A product gives one, its logarithm. There a factor of zero counts as a tiny number, so
        that the other factors still rank the candidates that have it.
        """
        if self.combine:
            objectives = [math.log(max(value, LEAST_FACTOR)) for value in objectives]
        pairs = zip(objectives, self.directions, strict=True)
        signed = [value if direction == "maximize" else -value for value, direction in pairs]
        return [sum(signed)] if self.combine else signed

    def seeds_beside(self, study_seeds: list[int]) -> list[int]:
        """Choose the candidates' seeds. Unless they are listed, they are none of the study's."""
        if isinstance(self.seeds, list):
            return self.seeds
        return list(islice((seed for seed in count() if seed not in study_seeds), self.seeds))
