"""Builds parts as Open CASCADE solids. Points go in as metres with Y up, and become millimetres with Z up."""
