"""The versions of what the conditioned generators learn from.

Raise one when results on a fixed set of sits move by over 5 %. Each weights file's card records
the versions that it was trained on, and a test fails until they agree.
"""

FINGERPRINT = {"body": 1, "solver": 1, "score": 1}
