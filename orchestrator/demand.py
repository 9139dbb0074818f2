"""Asks Ray's autoscaler for CPUs.

Ray keeps one request for a whole cluster. So each driver notes its own wish with the head, and
requests the sum of all wishes.
"""

import json
import time
from uuid import uuid4

NAMESPACE = "wuglab-demand"
RENEWAL_SECONDS = 10
LIFE_SECONDS = 300  # after which a killed driver's wish no longer counts


class Demand:
    def __init__(self) -> None:
        self._key = uuid4().hex
        self._cpus, self._renewed_at = 0, time.monotonic()

    def set(self, cpus: int) -> None:
        from ray.autoscaler.sdk import request_resources
        from ray.experimental import internal_kv as notes

        if cpus == self._cpus and time.monotonic() - self._renewed_at < RENEWAL_SECONDS:
            return
        self._cpus, self._renewed_at = cpus, time.monotonic()
        notes._internal_kv_put(self._key, json.dumps([cpus, time.time()]), namespace=NAMESPACE)
        total = 0
        for key in notes._internal_kv_list("", namespace=NAMESPACE):
            wish, made = json.loads(notes._internal_kv_get(key, namespace=NAMESPACE) or "[0, 0]")
            if wish and time.time() - made < LIFE_SECONDS:
                total += wish
            else:
                notes._internal_kv_del(key, namespace=NAMESPACE)
        request_resources(num_cpus=total)
