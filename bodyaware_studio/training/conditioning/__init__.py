"""Trains the warps, and the proxies through which they learn from the simulator."""
