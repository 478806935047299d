"""Reads people's measurements from delimited text, workbooks, JSON and tailors' files."""
