"""R's `dslabs` package, besides its data."""
