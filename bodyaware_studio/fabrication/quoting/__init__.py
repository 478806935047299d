"""Prices a chair from the maker's own list: what it takes to make, and what that costs."""
