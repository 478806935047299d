"""Scores a sit: pressure, discomfort, getting up, fit rules, advice and the chair paper's losses."""
