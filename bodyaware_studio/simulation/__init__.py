"""Seats a body in a chair: places the sitter, and solves for static equilibrium."""
