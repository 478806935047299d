"""Derives a workshop's data from a chair of parts: stock, the joints on each part, bends and the order of work."""
