"""R's serialization format, as "Serialization Formats" in the R Internals manual describes it."""
