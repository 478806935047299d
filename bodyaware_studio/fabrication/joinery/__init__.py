"""A chair as a tree of parts and joints, and the solids that follow from it."""
