"""The dialogue with the person who teaches."""
