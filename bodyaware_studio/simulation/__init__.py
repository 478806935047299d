"""Seats a body in a chair: places the sitter, and solves for static equilibrium.

Lengths that concern the sitter are given for an adult, and are multiplied by the sitter's `size` where they are used.
"""
