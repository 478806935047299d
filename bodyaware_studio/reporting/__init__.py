"""Turns results into what people read: records, sentences, pictures and exported files."""
