"""The arithmetic: arrays in, numbers out, no Django. SciPy is imported when it is first needed."""
