"""The generators and what a chair can be fitted for. It imports nothing, so that `--help` stays quick."""

GENERATORS = ("parts", "implicit", "points")
AIMS = ("use", "paper")
