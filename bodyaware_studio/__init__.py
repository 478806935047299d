"""Body-Aware Studio: chairs generated for a measured body, judged by a sitting simulator."""

__version__ = "0.3.0.dev0"
