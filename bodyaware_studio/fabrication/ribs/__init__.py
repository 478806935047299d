"""A chair of slotted plywood ribs, for a CNC router."""
