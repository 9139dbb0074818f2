"""A real browser, which can reach files and loopback and nothing else."""

import os

from selenium.webdriver import Chrome, ChromeOptions, ChromeService

from lab import program

_OPTIONS = [
    *("--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"),
    *("--disable-background-networking", "--disable-component-update", "--no-proxy-server"),
    "--host-resolver-rules=MAP * ~NOTFOUND , EXCLUDE 127.0.0.1",
    "--window-size=1800,1000",
]


def start_browser():
    options = ChromeOptions()
    options.binary_location = program("chromium")
    is_root = hasattr(os, "geteuid") and os.geteuid() == 0
    for option in _OPTIONS + ["--no-sandbox"] * is_root:
        options.add_argument(option)
    options.set_capability("goog:loggingPrefs", {"browser": "SEVERE"})
    return Chrome(options, ChromeService(program("chromedriver")))
