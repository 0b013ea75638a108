"""YARP modules with which an iCub learns the objects that it is shown."""
