"""Cameras that stand in for a robot: rendered scenes and recordings."""
