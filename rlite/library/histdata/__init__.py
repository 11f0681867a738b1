"""R's `HistData` package, besides its data."""
