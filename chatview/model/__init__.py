"""The dialogue, its time axis, the layers that analysers add, and the selection."""
