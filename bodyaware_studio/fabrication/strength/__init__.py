"""Checks whether a chair holds its sitter, by a frame analysis of its members and joints."""
