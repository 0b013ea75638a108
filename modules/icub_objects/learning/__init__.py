"""Recognising vectors, and learning from lessons."""
