"""Hearing commands, and speaking."""
