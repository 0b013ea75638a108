"""The icub-objects command."""
