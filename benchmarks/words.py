"""Learning from whole words, on one core, once the kernels are compiled."""

from collections.abc import Iterator

from published import DATA
from timing import training

QUECHUA = {"path": "quechua-words/LearningData.txt", "features": "quechua-words/Features.txt"}
TURKISH = {
    "path": "turkish-dai/TurkishLearningData.txt",
    "features": "turkish-dai/TurkishFeatures.txt",
}


def measure() -> Iterator[tuple[str, str]]:
    quechua, turkish = ({k: str(DATA / v) for k, v in each.items()} for each in (QUECHUA, TURKISH))
    hundred = training("maxent", quechua, selection="gain", max_constraints=100)
    yield "MaxEnt, 100 constraints by gain, on the Quechua words", hundred
    for kind in ("maxent", "cnet"):
        yield (
            f"{kind}, preset `words`, on the Turkish words",
            training(kind, turkish, preset="words"),
        )
