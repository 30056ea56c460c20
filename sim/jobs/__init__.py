"""Work in other processes: one `Job` in the background, or many `batches` here or on a cluster."""
