"""Rebuilds any chair's shape as a kit of slotted plywood ribs, for a CNC router."""
