"""What tests of every area share, and the benchmarks too."""
