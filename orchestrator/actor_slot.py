"""The driver's handle on one Ray actor, which holds a worker."""

import gc
import os
import pickle
from functools import cache
from time import monotonic
from typing import Any

import cloudpickle

from wuglab.orchestrator.job import Loss
from wuglab.orchestrator.node import ray
from wuglab.orchestrator.pool import Call, NodeCheck
from wuglab.orchestrator.suspension import SuspensionWatch
from wuglab.storage.records import Host

FETCH_SECONDS = 60


@cache
def _actor_class() -> Any:
    # Ray sends the code of a class that is defined in a function, and not just its name. So the
    # actor can explain itself even on a node that has another wuglab, or none.
    class WuglabWorker:
        def set_up(self, snapshot_seconds: float, check: bytes) -> dict[str, str]:
            gc.set_threshold(50_000)  # by default the collector runs often enough to slow a trial
            try:
                from wuglab.orchestrator.host import this_host
                from wuglab.orchestrator.worker import Worker

                self.worker = Worker(snapshot_seconds)
                if unfit := pickle.loads(check)():
                    return {"unfit": unfit}
                return this_host().platform | {"pid": str(os.getpid())}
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
        self.suspension: SuspensionWatch | None = None
        self._placement = NodeAffinitySchedulingStrategy(node, soft=False)
        self.actor = _actor_class().options(scheduling_strategy=self._placement).remote()
        # The call that the actor has yet to answer, or None while it is idle.
        self.pending = self.actor.set_up.remote(snapshot_seconds, pickle.dumps(check))

    def mark_ready(self, platform: dict[str, str]) -> None:
        """Accept the worker for trials, and note the versions that it reported."""
        self._pid = int(platform.pop("pid"))
        self.host = self.host._replace(platform=platform)
        self.ready = True

    def send(self, call: Call) -> None:
        self.pending = self.actor.call.remote(cloudpickle.dumps(call))
        self.suspension = SuspensionWatch(self._pid, self._placement)

    def receive(self) -> Any:
        """Return the answer to the pending call, or a Loss if the worker died before it."""
        was_stopped = self.suspension is not None and self.suspension.stopped_at is not None
        answered, self.pending, self.suspension = self.pending, None, None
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
