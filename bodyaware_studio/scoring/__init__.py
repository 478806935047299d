"""Scores a sit: pressure, discomfort, getting up, fit rules, advice and Blinn et al.'s losses."""
