"""Builds parts as Open CASCADE solids.

They are built in metres. Its tolerances are absolute, and in millimetres it would trace every cut needlessly finely.
"""
