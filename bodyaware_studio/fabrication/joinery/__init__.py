"""Sizes an assembly's tenons, and cuts its joints into the parts."""
