"""One Ray actor that holds a worker."""

import os
import pickle
from functools import cache
from time import monotonic
from typing import Any

import cloudpickle

from wuglab.orchestrator.job import Loss
from wuglab.orchestrator.node import ray
from wuglab.orchestrator.pool import Call, NodeCheck
from wuglab.orchestrator.pulse import Pulse
from wuglab.storage.records import Host

FETCH_SECONDS = 60


@cache
def _actor_class() -> Any:
    # A local class travels as code, so it can answer from a node with another wuglab or none.
    class WuglabWorker:
        def hello(self, snapshot_seconds: float, check: bytes) -> dict[str, str]:
            try:
                from wuglab.orchestrator.host import this_host
                from wuglab.orchestrator.worker import Worker

                self.worker = Worker(snapshot_seconds)
                unfit = pickle.loads(check)()
                return (
                    {"unfit": unfit} if unfit else this_host().platform | {"pid": str(os.getpid())}
                )
            except Exception as error:
                return {"problem": f"it cannot load wuglab ({error})"}

        def call(self, call: bytes) -> bytes:
            # Ray's own pickling would make arrays read-only, for which Numba compiles again.
            return pickle.dumps(pickle.loads(call)(self.worker))

    return ray.remote(num_cpus=1, max_restarts=0)(WuglabWorker)


class ActorSlot:
    def __init__(self, node: str, name: str, snapshot_seconds: float, check: NodeCheck) -> None:
        from ray.util.scheduling_strategies import NodeAffinitySchedulingStrategy

        self.node = node
        self.host = Host(name, {})
        self.ready = False
        self.created_at = monotonic()
        self.pulse: Pulse | None = None
        self._place = NodeAffinitySchedulingStrategy(node, soft=False)
        self.actor = _actor_class().options(scheduling_strategy=self._place).remote()
        self.pending = self.actor.hello.remote(snapshot_seconds, pickle.dumps(check))

    def admit(self, platform: dict[str, str]) -> None:
        self._pid = int(platform.pop("pid"))
        self.host = self.host._replace(platform=platform)
        self.ready = True

    def send(self, call: Call) -> None:
        self.pending = self.actor.call.remote(cloudpickle.dumps(call))
        self.pulse = Pulse(self._pid, self._place)

    def receive(self) -> Any:
        """Return the answer that has come, or a Loss."""
        was_stopped = self.pulse is not None and self.pulse.stopped_at is not None
        answered, self.pending, self.pulse = self.pending, None, None
        try:
            return ray.get(answered, timeout=FETCH_SECONDS)
        except ray.exceptions.OutOfMemoryError:
            return Loss("the node ran out of memory")
        except ray.exceptions.RayTaskError as error:
            return Loss(repr(error.cause))
        except ray.exceptions.RayError as error:
            if was_stopped:
                return Loss("its process stayed stopped")
            return Loss(f"its process or its node ended ({type(error).__name__})")
