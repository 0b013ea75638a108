"""Pictures, clips and tables on disk."""
