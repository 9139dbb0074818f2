"""The network, F(x) = σ(δ − Σ wᵢ σ(bᵢ + (Vx)ᵢ)) with σ = tanh, and its gradient."""

from typing import NamedTuple

import numpy as np

from wuglab.models.coding import Floats


class Network(NamedTuple):
    V: Floats  # hidden units × inputs
    b: Floats
    w: Floats
    delta: Floats  # one number

    def hidden(self, x: Floats) -> Floats:
        return np.tanh(self.b + x @ self.V.T)

    def harmony(self, hidden: Floats) -> Floats:
        """Return G, which is F before the outer σ."""
        return self.delta - hidden @ self.w

    def loss(self, x: Floats, targets: Floats, decay: float) -> float:
        """Return half the mean squared error, plus an L2 penalty on V and w."""
        errors = np.tanh(self.harmony(self.hidden(x))) - targets
        return float(np.mean(errors**2) + decay * (np.sum(self.V**2) + np.sum(self.w**2))) / 2

    def gradient(self, x: Floats, targets: Floats, decay: float) -> "Network":
        """Return the gradient of `loss`."""
        hidden = self.hidden(x)
        output = np.tanh(self.harmony(hidden))
        at_output = (output - targets) * (1 - output**2) / len(x)
        at_hidden = -at_output[:, None] * self.w * (1 - hidden**2)
        return Network(
            V=at_hidden.T @ x + decay * self.V,
            b=at_hidden.sum(axis=0),
            w=-at_output @ hidden + decay * self.w,
            delta=at_output.sum(keepdims=True),
        )
