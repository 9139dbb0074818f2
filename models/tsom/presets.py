"""The TSOM's named settings. They are the winners of the searches in examples/searches."""

from typing import Any

_SHARED = {
    "input": "orthogonal",
    "epochs": 20,
    "presentations": 1,
    "spatial_rate_tau_share": 5.0,
    "spatial_radius_tau_share": 0.035,
}

PRESETS: dict[str, dict[str, Any]] = {
    "s21": {
        **_SHARED,
        "alpha": 0.1565,
        "spatial_rate": 0.6697,
        "spatial_radius": 17.54,
        "spatial_sigma": 1.606,
        "temporal_rate": 0.482,
        "temporal_rate_tau_share": 0.3212,
        "temporal_radius": 7.545,
        "temporal_radius_tau_share": 8.117,
        "temporal_sigma": 3.375,
        "temporal_delta": 0.0002814,
    },
    "generalising": {
        **_SHARED,
        "alpha": 0.1313,
        "spatial_rate": 0.5705,
        "spatial_radius": 12.0,
        "spatial_sigma": 0.8747,
        "temporal_rate": 0.3695,
        "temporal_rate_tau_share": 0.1806,
        "temporal_radius": 8.984,
        "temporal_radius_tau_share": 2.139,
        "temporal_sigma": 3.53,
        "temporal_delta": 0.000181,
    },
}
