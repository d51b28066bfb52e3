"""Array types, and the one meaning of "equal" for scores."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Bools = NDArray[np.bool_]

# Scores this close, relative to the larger, are equal: in ties and at thresholds.
TOLERANCE = 1e-9
