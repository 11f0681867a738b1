"""R's `grDevices` package."""
