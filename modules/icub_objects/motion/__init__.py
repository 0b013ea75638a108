"""Finding the object that a person moves in front of the camera."""
