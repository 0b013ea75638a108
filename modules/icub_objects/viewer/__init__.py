"""Showing what the robot sees and thinks."""
