"""Readers and writers for the user's files: people, poses, meshes, chair programs and body models."""
