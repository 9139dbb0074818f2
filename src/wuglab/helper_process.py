"""Prepares a helper process, which reads datasets or saves a report's figures.

It imports nothing heavy, so that the process ignores Ctrl-C before it loads any large library.
"""

import gc
import logging
import os
import signal
from contextlib import suppress
from threading import Thread

import psutil


def serve(driver: int) -> None:
    """Leave Ctrl-C and warnings to the process `driver`, and end as soon as that one does."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    logging.disable()
    gc.set_threshold(50_000)
    Thread(target=_end_with, args=[driver], daemon=True).start()


def _end_with(driver: int) -> None:
    with suppress(psutil.NoSuchProcess):
        psutil.Process(driver).wait()
    os._exit(0)
