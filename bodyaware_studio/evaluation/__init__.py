"""Measures the product on people, seeds and chairs that no training used. Results print as Markdown."""
