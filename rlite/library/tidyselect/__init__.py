"""R's `tidyselect` package."""
