"""The statistics core: arrays in, arrays out. It knows no R values."""
