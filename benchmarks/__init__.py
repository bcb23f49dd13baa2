"""Every figure of docs/benchmarks.md. Run `python -m benchmarks --help` in a clone."""
