"""Speed, memory and playing strength. docs/benchmarks.md has the latest figures."""
