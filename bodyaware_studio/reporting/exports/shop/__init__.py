"""The shop pack: one PDF with all that is needed at the bench."""
