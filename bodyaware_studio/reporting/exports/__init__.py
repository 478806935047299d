"""The files that a workshop or a client takes away. `kinds.py` lists them, and `writer.py` writes any of them."""
