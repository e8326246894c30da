"""One reader for each file format. Each gives blocks, and knows nothing of their meaning."""
