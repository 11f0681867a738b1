"""R's `stringr` package."""
