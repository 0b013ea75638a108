"""Keeping track of what is on the table."""
