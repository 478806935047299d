"""Chairs: how they are drafted, joined and checked, and the generators that propose them. Knows no body."""
