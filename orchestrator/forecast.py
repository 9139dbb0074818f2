"""Estimates how long a running study has left."""

from collections.abc import Sequence
from statistics import fmean

from wuglab.storage.records import Trial


def seconds_left(trials: Sequence[Trial]) -> float | None:
    """Estimate the time left with the present workers, from the most similar trials."""
    seen: dict[tuple[str, ...], list[float]] = {}
    for trial in trials:
        if (seconds := _whole_duration(trial)) is not None:
            for likeness in _likenesses(trial):
                seen.setdefault(likeness, []).append(seconds)
    running = sum(trial.status == "running" for trial in trials)
    if not seen or not running:
        return None
    typical = {likeness: fmean(durations) for likeness, durations in seen.items()}
    left = [
        next(typical[likeness] for likeness in _likenesses(trial) if likeness in typical)
        * (1 - (trial.epoch or 0) / (trial.epochs or float("inf")))
        for trial in trials
        if trial.status not in ("finished", "failed")
    ]
    return max(sum(left) / running, max(left))


def _likenesses(trial: Trial) -> list[tuple[str, ...]]:
    return [
        (trial.kind, trial.variant, trial.dataset),
        (trial.kind, trial.variant),
        (trial.kind,),
        (),
    ]


def _whole_duration(trial: Trial) -> float | None:
    done = (trial.epoch or 0) - (trial.resumed_from or 0)
    if trial.status == "failed" or not (
        done and trial.epochs and trial.started_at and trial.heartbeat_at
    ):
        return None
    return (trial.heartbeat_at - trial.started_at).total_seconds() * trial.epochs / done
