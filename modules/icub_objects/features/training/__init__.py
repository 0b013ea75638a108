"""Training the network that outlines the object of a still picture."""
