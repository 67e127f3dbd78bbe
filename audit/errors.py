class Invalid(Exception):
    """A signature, proof, checkpoint or file does not hold. The message says how."""
