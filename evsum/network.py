"""A small feed-forward network, which the learned scorers share."""

from dataclasses import dataclass

import numpy as np

from .errors import SettingsError
from .jit import Floats, kernel, lean_vector_kernel, vector_kernel
from .store import ModelFile


@dataclass(frozen=True)
class Network:
    """One hidden layer of rectified units. Each weight matrix has a row an output, with its bias last."""

    hidden: Floats
    output: Floats

    @classmethod
    def read(cls, file: ModelFile, name: str, inputs: int) -> "Network":
        """Read the network `name`, which must take `inputs` features."""
        hidden, output = (np.ascontiguousarray(file[f"{name}_{layer}"], np.float32) for layer in ("hidden", "output"))
        if hidden.shape[1:] != (inputs + 1,) or output.shape[1:] != (len(hidden) + 1,):
            raise SettingsError(
                "invalid_model", f"{file.name}.npz does not fit {inputs} features; run `evsum train {file.name}` again"
            )
        return cls(hidden, output)

    def arrays(self, name: str) -> dict[str, Floats]:
        """Return what `read` needs."""
        return {f"{name}_hidden": self.hidden, f"{name}_output": self.output}

    def outputs(self, features: Floats) -> Floats:
        """Score examples. `features` has a row a feature and a column an example; so has the result, by output."""
        return forward(self.hidden, self.output, features)

    def probabilities(self, features: Floats) -> Floats:
        """Like `outputs`, for a network that gives log odds."""
        return sigmoid(self.outputs(features))


@kernel
def sigmoid(log_odds: Floats) -> Floats:
    """Turn log odds into probabilities, in place."""
    flat = log_odds.reshape(-1)
    for at in range(len(flat)):
        flat[at] = np.float32(1) / (np.float32(1) + np.exp(-flat[at]))
    return log_odds


@vector_kernel
def forward(hidden: Floats, output: Floats, features: Floats) -> Floats:
    """`Network.outputs` for kernels."""
    activations = np.empty((len(hidden), features.shape[1]), np.float32)
    _layer(activations, hidden, features)
    flat = activations.reshape(-1)
    for position in range(len(flat)):
        flat[position] = max(flat[position], np.float32(0))
    result = np.empty((len(output), features.shape[1]), np.float32)
    _layer(result, output, activations)
    return result


@lean_vector_kernel
def _layer(result: Floats, weights: Floats, inputs: Floats) -> None:
    """Multiply without BLAS, whose threads would take other cores on long texts."""
    width, count = inputs.shape
    for row in range(len(weights)):
        total, w = result[row], weights[row]
        for example in range(count):
            total[example] = w[width]
        for at in range(0, width - 3, 4):
            a, b, c, d = inputs[at], inputs[at + 1], inputs[at + 2], inputs[at + 3]
            wa, wb, wc, wd = w[at], w[at + 1], w[at + 2], w[at + 3]
            for example in range(count):
                total[example] += wa * a[example] + wb * b[example] + wc * c[example] + wd * d[example]
        for at in range(width - width % 4, width):
            a, wa = inputs[at], w[at]
            for example in range(count):
                total[example] += wa * a[example]
