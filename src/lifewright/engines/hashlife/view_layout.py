"""Where things lie in a survey of HashLife's nodes. Python and the kernel share this description.

Each node that has been looked at has a record, and record 0 is the empty square of every level:

    contents   a leaf's rows, or the records of a node's quarters             32 bytes
    parts      nw, ne, sw and se of the pixels' cuts, as shares of its area   4 x 4 bytes
    measures   left, top, right, bottom; the population, low half and high    6 x 8 bytes

`model/cells/tree_shares.py` explains the parts.
"""

from typing import NamedTuple

CONTENT_BYTES, PARTS_BYTES, MEASURES_BYTES = 32, 16, 48
LOW_HALF, HIGH_HALF, HALF_BITS = 32, 40, 60
# The highest level whose measures fit. Those of larger nodes are worked out in Python.
MEASURED_LEVEL = 60
# A full square has a share of 2^SHARE_BITS. Shares are rounded up, so only an empty part has 0.
SHARE_BITS = 30


class Records(NamedTuple):
    """Addresses."""

    contents: int
    parts: int
    measures: int
