"""Sits a body in a chair: reads the seat, places the sitter and solves for equilibrium."""
