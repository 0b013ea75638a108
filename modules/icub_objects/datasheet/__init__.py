"""The experiments of "How many objects can iCub learn?", on any data set."""
