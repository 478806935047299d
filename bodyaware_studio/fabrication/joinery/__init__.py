"""Sizes an assembly's tenons and hardware, checks its wood, and cuts its joints into the parts."""
