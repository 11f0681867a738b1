"""One folder for each R package. A module loads when one of its names is first used; `index.txt` says which."""
