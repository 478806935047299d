"""What a workshop needs to know of a chair of parts: stock, the joints on each part, bends and the order of work."""
