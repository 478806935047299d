"""The versions of the code that the networks learn from.

Raise one when its results move by over 5 %. Each card records those that it depends on, so the stages after the
change become stale, and a test fails until they are trained again.
"""

VERSIONS = {"body": 4, "solver": 5, "score": 6, "paper's loss": 1, "parts": 4, "moulds": 2}
