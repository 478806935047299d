"""The shop pack: one PDF with everything that a maker needs to build a chair of parts."""
