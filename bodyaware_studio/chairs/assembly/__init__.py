"""Chair programs: a small language of sheets, panels and bars, and its executor."""
