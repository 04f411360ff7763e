"""Times chatview beside its peers. See docs/performance.md."""
