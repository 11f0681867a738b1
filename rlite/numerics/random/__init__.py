"""Random numbers that are bit for bit R's: uniform sources, the stream over them, sampling and variates."""
