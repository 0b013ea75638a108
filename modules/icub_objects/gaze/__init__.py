"""Moving the head."""
