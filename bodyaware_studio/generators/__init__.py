"""The three learned generators, behind one interface."""
