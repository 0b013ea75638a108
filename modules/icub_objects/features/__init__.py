"""Turning crops into vectors."""
