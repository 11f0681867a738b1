"""R's `purrr` package."""
