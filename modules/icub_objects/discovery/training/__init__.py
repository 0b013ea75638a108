"""Training the discoverer's networks. Only this folder needs PyTorch."""
