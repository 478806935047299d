"""The versions of what the conditioned generators learn from.

Raise one when results on a fixed set of sits move by over 5 %. The card of each proxy and warp
records the versions that it was trained on, and a test fails until they agree.
"""

FINGERPRINT = {"body": 2, "solver": 2, "score": 2}
