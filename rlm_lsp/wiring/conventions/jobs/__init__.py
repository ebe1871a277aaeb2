"""Work that is put in a queue, and run later by a worker."""
