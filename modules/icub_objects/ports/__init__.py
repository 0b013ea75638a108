"""Everything that speaks YARP."""
