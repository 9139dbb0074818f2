"""Makes the outline of the world map: python scripts/make_coastlines.py COUNTRIES.shp

The file is Natural Earth's 1:110m countries, which is in the public domain. This needs pyshp.
"""

import sys
from itertools import pairwise
from pathlib import Path

import numpy as np
import shapefile

TARGET = Path(__file__).parents[1] / "workflows/reporting/land.txt"

if __name__ == "__main__":
    lines = []
    for shape in shapefile.Reader(sys.argv[1]).shapes():
        for start, end in pairwise([*shape.parts, len(shape.points)]):
            points = np.round(shape.points[start:end]).astype(int)
            points = points[np.r_[True, np.diff(points, axis=0).any(axis=1)]]
            if len(points) > 3 and points[:, 1].max() > -60:
                lines.append(" ".join(map(str, points.ravel())) + "\n")
    TARGET.write_text("".join(lines), encoding="ascii")
