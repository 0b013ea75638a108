"""Finding unknown objects in point clouds."""
