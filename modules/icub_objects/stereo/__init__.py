"""Depth from the two eyes."""
