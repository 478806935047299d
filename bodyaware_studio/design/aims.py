"""The scores that conditioning on a body can lower."""

AIMS = ("use", "paper")  # discomfort in the use, or the chair paper's comfort loss
