"""Training of the segmenter's network on synthetic clips."""
