"""64-bit hashes stand in for words, so that no later stage handles strings."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .jit import Hashes, Ints, kernel

SEED = 0x2545F4914F6CDD1D
_MULTIPLIER = -0x61C8864680B583EB  # 2**64 over the golden ratio, as a signed integer


@kernel
def mix(state: int, value: int) -> int:
    """Extend the hash `state` by `value`."""
    state = (state ^ value) * _MULTIPLIER
    return state ^ ((state >> 32) & 0xFFFFFFFF)


@kernel
def intern(hashes: Hashes) -> tuple[Ints, Ints]:
    """Number the distinct hashes in order of appearance.

    Returns:
        Each hash's number, and for each number the position where it first appears.
    """
    slots = _empty_slots(len(hashes))
    ids = np.empty(len(hashes), np.int32)
    first = np.empty(len(hashes), np.int32)
    mask, count = len(slots) - 1, 0
    for position in range(len(hashes)):
        slot = hashes[position] & mask
        while slots[slot] >= 0 and hashes[slots[slot]] != hashes[position]:
            slot = (slot + 1) & mask
        if slots[slot] < 0:
            slots[slot] = position
            ids[position] = count
            first[count] = position
            count += 1
        else:
            ids[position] = ids[slots[slot]]
    return ids, first[:count]


@kernel
def gather(values: NDArray[Any], places: Ints) -> NDArray[Any]:
    """`values[places]`, which numba takes long to compile."""
    result = np.empty(len(places), values.dtype)
    for at in range(len(places)):
        result[at] = values[places[at]]
    return result


class HashIndex(NamedTuple):
    """A read-only map from hashes to their positions in `keys`."""

    keys: Hashes
    slots: Ints

    @classmethod
    def of(cls, keys: Hashes) -> "HashIndex":
        """Index `keys`. Of equal keys, the first is found."""
        return cls(keys, _fill_slots(keys))

    def find(self, hashes: Hashes) -> Ints:
        """Return each hash's position, or -1. A table with a last row for unknown words can be indexed by it."""
        return _find(self.keys, self.slots, hashes)


@kernel
def _empty_slots(count: int) -> Ints:
    size = 8
    while size < 3 * count:
        size *= 2
    return np.full(size, -1, np.int32)


@kernel
def _fill_slots(keys: Hashes) -> Ints:
    slots = _empty_slots(len(keys))
    mask = len(slots) - 1
    for position in range(len(keys)):
        slot = keys[position] & mask
        while slots[slot] >= 0:
            slot = (slot + 1) & mask
        slots[slot] = position
    return slots


@kernel
def locate(keys: Hashes, slots: Ints, key: int) -> int:
    """`HashIndex.find` for one hash, inside a kernel."""
    mask = len(slots) - 1
    slot = key & mask
    while slots[slot] >= 0 and keys[slots[slot]] != key:
        slot = (slot + 1) & mask
    return int(slots[slot])


@kernel
def _find(keys: Hashes, slots: Ints, hashes: Hashes) -> Ints:
    found = np.empty(len(hashes), np.int32)
    mask = len(slots) - 1
    for position in range(len(hashes)):
        slot = hashes[position] & mask
        while slots[slot] >= 0 and keys[slots[slot]] != hashes[position]:
            slot = (slot + 1) & mask
        found[position] = slots[slot]
    return found
